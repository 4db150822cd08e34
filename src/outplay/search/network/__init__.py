"""A learned evaluation: a position's fields as inputs, and a small network over them."""
