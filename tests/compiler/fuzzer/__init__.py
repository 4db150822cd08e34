"""A differential fuzzer: random programs must mean the same compiled as they do in Python.

    python -m tests.compiler.fuzzer --programs 5000 --first 0 --jobs 2

A program is a function of two ints, or a whole game. `grammar` and `subjects` list what it can be
made of, `constants` makes its tables, and `writing` puts it together from a seed. `comparing` runs
it both ways, `worker` does that in a process that may crash, and `shrinking` cuts down a program
that fails.
"""
