"""`try`, around steps that often fail."""

CLASSES = {"Illegal": "1   class Illegal(`ValueError KeyError Exception`):\n        pass"}

LEAVES = {
    "caught": """
4   `IndexError KeyError ValueError ZeroDivisionError LookupError Illegal`
5   (IndexError, KeyError, ValueError, ZeroDivisionError, StopIteration, AssertionError, Illegal)
2   Exception
""",
    "risk": """
6   $seq_int[$int % 9 - 4]
2   $list_int.`index pop`($small)
4   $mapping_K[$K]
2   $int `// %` ($small - 1)
1   `min max`($iter_int)
1   next($lazy_int)
1   Colour($small).value
1   ord($str[$index])
1   int('1X-2'[$small:$index])
1   $grid[$index][$index]
""",
}

EXPRESSIONS = {
    "risk": """
5   $risk
2   $int + $risk - $effect
1   $risk if $bool else $int
1   sum($risk! for %int in $iter_int)
1   `min max`($seq_int, key=lambda %int: $risk!)
""",
}

STATEMENTS = {
    "statement": "40  $attempt",
    "attempt": """
5   try:
        $hazard
        $block
        $hazard
    except $caught:
        $block
2   try:
        $hazard
    except $caught:
        @int += 1
    except $caught as error:
        $block
    else:
        $hazard
2   for %T in $iter_T:
        try:
            @int = (@int * 3 + 1) % 101
            $hazard!
            $loop!
        except $caught:
            `break continue pass`
1   try:
        for %T in $lazy_T:
            $hazard!
            $change!
    except $caught:
        $block
1   try:
        try:
            $hazard
        except $caught:
            $hazard
    except $caught:
        @int -= 1
""",
    "hazard": """
8   @int = $risk % 101
2   @int, @list_int[$index] = $small, $risk % 101
2   @list_T[$index] = $kept_T
1   del @list_T[$index]
1   del @dict_K[$K]
1   @set_K.remove($K)
1   @list_T.remove($T)
1   @dict_K[$K] += $risk % 101
1   @int, _ = $list_small
1   assert $bool`\\  ,$effect`
2   if $bool:
        raise `Illegal Illegal($effect) ValueError(f'no') KeyError`
1   @list_int[:] = [$risk! % 101 for %small in range(3)]
1   @set_small.update($risk! % 5 for %small in range(3))
""",
}

FUNCTIONS = """
8   risk: NAME($list_int, $int)
    def NAME(%list_int, %int):
        $change!
        $hazard!
        return $risk!
12  int: NAME($list_int, $int)
    def NAME(%list_int, %int):
        try:
            return $risk!
        except $caught:
            return $int!
6   lazy_int: NAME($list_int, $int)
    def NAME(%list_int, %int):
        for %small in range(3):
            try:
                yield $risk!
            except $caught:
                `yield\\-1 return pass`
"""
