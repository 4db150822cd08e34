"""Makes books: of a whole game by retrograde analysis, and of an opening with the solver."""
