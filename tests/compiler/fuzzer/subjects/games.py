"""Whole games. The writer puts these parts in one class, whose attributes are its variables.

`MOVE` is the type of the game's moves, and a `step` is what `play` does.
"""

MOVES = {"small": 4, "pair": 2, "str": 2, "square": 2, "path": 2, "choice": 2}

LEAVES = {
    "path": "2   tuple(range($small % 3, $small))\n1   ($small,) * ($small % 3)",
    "choice": "1   `None 'pass' -1` if $bool else `$pair $square $letter`",
}

# What `play` makes of a move, so that the move counts.
TRACES = {
    "square": "1   IT.row - IT.column",
    "path": "1   sum(IT) + len(IT)",
    "choice": "1   isinstance(IT, (tuple, Square)) + 2 * (IT in ('pass', 'X', (0, 1)))",
}

STATEMENTS = {
    "moves": """
3   return [$kept_MOVE! for %small in range(3) if %small == 0 or $bool!]
3   return [$kept_MOVE! for %small in range(4) if $bool!] or [$kept_MOVE]
4   found = []
    for %small in range(4):
        if %small == self.plies * 2 or $bool!:
            found.append($kept_MOVE!)
    `pass pass random.shuffle(found)`
    return found
2   for %small in range(3):
        if $bool!:
            yield $kept_MOVE!
    yield $kept_MOVE
1   return $kept_MOVE, $kept_MOVE
""",
    "ending": """
3   if self.plies == 4 or not list(self.moves()):
        return $int % 7 - 3
5   if self.plies == 4 or not self.moves():
        return `$int%7-3 $int%7-3 $small-1.5`
2   if self.plies == 4 or self.plies > 1 and $bool:
        return $small
    return None if self.moves() else 0
""",
    "step": """
5   $change
5   $statement
1   @T = $kept_T
1   @list_T = @list_T2
1   @list_T, @list_T2 = @list_T2, $kept_list_T
.5  self.history.append(move)
.2  @int = len(self.history)
""",
}

PLAYS = {
    "": 6,
    "self = copy.deepcopy(self)": 2,
    "self = copy.copy(self)": 1,
}
"""How `play` begins. If it does so with a copy, it returns that."""
