"""The searches, in plain Python. A *kernel* is the hot loop, which is run as it stands or compiled.

Each search declares its kernel with its storage and its size, beside the *driver* that calls it.
"""
