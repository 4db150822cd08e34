"""Works out types and writes LLVM's text, in one walk over a function's syntax tree.

Python's constructs nest in each other, but these modules do not: each imports only simpler ones.
One that needs a greater, as a conversion that must call a helper, asks the `Emitter`.
"""
