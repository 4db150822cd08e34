"""Other libraries' games in our engine, and our engine and games in theirs.

Each of `easyai`, `openspiel` and `pettingzoo` needs the extra of its name.
"""
