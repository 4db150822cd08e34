"""Compiles Python source to machine code: a game's rules, and kernels that call them.

`subset` lists what compiles, and `primitives` has the marks and operations that kernels use.
`source` reads functions and constants, `types` describes values, `emit` writes LLVM's text with the
help of `prelude`, and `runtime` caches and runs the code. `compilation` is the way in.
"""
