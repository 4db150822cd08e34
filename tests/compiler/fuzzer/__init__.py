"""A differential fuzzer: random programs must mean the same compiled as they do in Python.

    python -m tests.compiler.fuzzer --programs 5000 --first 0 --jobs 2

`grammar` lists what a program can be made of, `constants` makes its tables, and `writing` puts a
program together from a seed. `comparing` runs it both ways, `worker` does that in a process that
may crash, and `shrinking` cuts down a program that fails.
"""
