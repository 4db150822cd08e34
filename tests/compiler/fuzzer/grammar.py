"""What programs are made of: for each type, the weighted rules that give a value of that type.

A rule is a weight and a template of Python, in which these are filled in:

    $int       any expression of that type; `$int!` may also read the names that the rule binds,
               and `$int!!` only those
    @int       a variable in scope, the same one throughout the rule (`@@` is a decorator's sign)
    %int       a new name that the rule binds; `%int2` is another
    #int       a new variable, which stays in scope after the statement
    `+ - *`    one of these words
    IT         the container that a change is made to
    NAME       the function that is being defined

A type is a word, or a container and its items, as in `list_pair`. `T` and `U` stand for any of
`ITEMS`, `K` for any of `KEYS`, `C` for any of `CONSTANT_KEYS` and `R` for the function's result.
A `small` is an int from 0 to about 5, a `pair` is two of them, a `far` is one of some ints that lie
far apart, a `square` is a frozen dataclass of two, and a `link` is a pair or None, and then a pair. A `seq`, `members` or `mapping` may be a
constant, so it is only read. An `iter` is any iterable, and a `lazy` is an iterator.
A `fresh` value is worked out on the spot, and is never just a variable.

Every program ends, for three reasons. A rule that begins with `+` makes a container longer, and
where it can run more than once it is skipped for a long one. A `kept` value is cut to size there
too. And a function can be called only once it is written, so the only recursion is the rules' own.
No rule sees the order of a set.
"""

# ruff: noqa: E501

ITEMS = {
    "int": 1, "small": 5, "str": 4, "pair": 3, "point": 2, "bool": 1, "float": 2, "colour": 1,
    "far": 0, "square": 0,
}  # fmt: skip
KEYS = {"small": 3, "pair": 1}
CONSTANT_KEYS = ("small", "far", "str", "pair", "link")

IMPORTS = {
    **{module: f"import {module}" for module in ("functools", "itertools", "math", "operator")},
    **{module: f"import {module}" for module in ("copy", "dataclasses", "logging", "random")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque")},
    **{name: f"from enum import {name}" for name in ("Enum", "IntEnum")},
    "NamedTuple": "from typing import NamedTuple",
    "SimpleNamespace": "from types import SimpleNamespace",
}

CLASSES = {
    "Colour": "1   class Colour(IntEnum):\n        NONE = 0\n        RED = 1\n        BLUE = 2",
    "Side": "1   class Side(Enum):\n        LEFT = 'l'\n        RIGHT = 'r'",
    "Point": "1   class Point(NamedTuple):\n        x: int\n        y: int = 3",
    "Square": """
1   @@dataclasses.dataclass(frozen=True, order=True`, ,slots=True`)
    class Square:
        row: int
        column: int = 0
        def __str__(self):
            return f'{self.row}/{self.column}'
""",
}

# What an expression ends in, where it does not end in a variable.
LEAVES = {
    "int": "6   `0 1 2 3 5 7 -1 -3 10`\n1   $edge",
    "edge": "1   `63 64 255 2**31 -2**31 2**63-1 2**63 -2**63 2**64-1`",
    "small": "3   $int % `2 3 3 4 5`\n1   `0 1 2`",
    "index": "2   $int % 7 - 3\n2   $small\n1   `0 1 -1 2 -2`",
    "far": "1   $small * 1000000007 - 5",
    "bool": "5   $int `< > <= != ==` $int\n1   `True False`",
    "float": "3   $small / `2 4 7.3`\n1   `0.5 -1.25 2.0 0.1`",
    "str": "2   $letter\n2   'XO.OX.x'[$small:]\n1   `'XO' '' 'X.O' 'ox'`\n1   'XO' if $bool else '.X'",
    "letter": "2   'XO.'[$int % 3]\n1   `'X' 'O' '.'`",
    "pair": "1   ($small, $small)",
    "link": "3   ($opt_pair, $pair)",
    "point": "2   Point($int, $int)\n1   Point($int)",
    "square": "2   Square($small, $small)\n1   Square($small)",
    "colour": "3   Colour($int % 3)\n1   Colour.`NONE RED BLUE`",
    "side": "1   Side.LEFT if $bool else Side.RIGHT",
    "opt_T": "1   $T if $bool else None",
    "list_T": "2   [$T, $T]\n2   [$T, $T, $T]",
    "tuple_T": "1   ($T, $T)\n1   ($T, $T, $T)\n1   $const_tuple_T",
    "seq_T": "3   $list_T\n1   $tuple_T\n1   $const_list_T",
    "iter_T": "1   $seq_T",
    "lazy_T": "1   iter($list_T)\n1   (%T for %T in $list_T)",
    "set_K": "3   {$K, $K}\n1   set($const_list_set_K[$int % 3])\n.2  $const_list_set_K[$int % 3].copy()",
    "frozen_K": "1   frozenset(($K, $K))\n1   $const_frozen_K",
    "members_K": "3   $set_K\n1   $frozen_K\n1   $const_set_K",
    "dict_K": "1   {$K: $int, $K: $int}",
    "mapping_K": "2   $dict_K\n1   $const_dict_K",
    "grid": "2   [$list_int, $list_int]\n1   [[$int] * 2 for _ in range(2)]\n1   [$list_int] * 2",
    "deque": "1   deque($seq_int)",
    "counter": "1   Counter($iter_small)",
    "groups": "1   defaultdict(list)",
    "fn": "1   lambda %int: $int!",
    "rank_T": "1   lambda %T: $int!",
    "any": "1   $T",
}

EXPRESSIONS = {
    "T": """
4   $T if $bool else $T
3   @list_T[$int % len(@list_T)] if @list_T else $T
1   @tuple_T[$int % len(@tuple_T)] if @tuple_T else $T
2   $const_list_T[$int % 3 - `0 3`]
.5  $const_object_T.`first second`
.3  $seq_T[$index]
1   `min max`($T, $T)
1.5 `min max`($iter_T, default=$T)
1   `min max`($iter_T, key=$rank_T, default=$T)
1.5 next($lazy_T, $T)
.1  next($lazy_T)
1   @opt_T if @opt_T is not None else $T
1   $opt_T or $T
.7  $T `and or` $T
.5  (lambda %U, %int=2: $T!)($U)
.5  `min max`($members_T, default=$T)
""",
    "int": """
14  $int `+ + - - * & | ^` $int
3   $int `// %` ($int or `3 -7 8`)
.2  $int `// %` $int
2   $int `<< >>` $int % `4 4 64 70`
1.5 `- ~ +`$int
1   abs($int)
1   $int.`bit_count bit_length`()
.7  divmod($int, `3 -5 16 2**64+1`)[`0 1`]
.4  pow($index, $small)
.4  $int ** 2
2   int($bool)
1   $bool + $int
2   `int round math.floor math.ceil`($float)
3   len($seq_T)
2   len($members_K)
1   len($mapping_K)
4   sum($iter_int)
.7  sum($iter_int, $int)
1.5 sum($members_small)
.5  sum($const_list_set_small[$int % 3])
.5  math.prod($iter_small)
1   $seq_T.count($T)
.7  @list_T.index(@T) if @T in @list_T else -1
3   $mapping_K.get($K, $int)
4   $const_dict_C.get($C, $int)
.5  $const_list_dict_K[$int % 3].get($K, $int)
.7  @dict_K[@K] if @K in @dict_K else $int
.1  $mapping_K[$K]
2   $str.`count find`($str)
.4  ($str + 'X').index('X')
1   len($str)
.7  ord($letter)
.4  bin($int).count('`0 1`')
2   $point.`x y`
.5  $point[`0 1 -1`]
1   $colour.value
1   $colour `+ * -` $int
.3  `~ -`$colour
2   $fn($int)
.7  functools.reduce(operator.`add sub xor or_ and_`, $iter_int, $int)
.7  functools.reduce(lambda %int, %int2: $int! % 1009, $iter_int, $int)
.7  operator.`add sub mul xor and_ or_`($int, $int)
.3  operator.`floordiv mod`($int, $small + 1)
.4  operator.itemgetter(`0 1`)($pair)
.3  operator.`lshift rshift pow`($small, $small)
.2  int(operator.truediv($small, $small + 1) * 4)
.2  operator.`index invert pos`($int)
2   sum(map(`sum len`, @grid))
2   @counter[$small]
2   len(@groups[$small])
2   @deque[`0 -1`] if @deque else $int
.8  len($counter.most_common($index))
.5  sum(%float ** 2 == %float * %float for %float in (%int / 7.3 for %int in range($small * 900, 5000)))
5   $effect
5   $small
""",
    "arithmetic": """
10  $arithmetic `+ - * & | ^` $arithmetic
4   $arithmetic `// %` ($arithmetic or `3 -7 8 8 0`)
4   $arithmetic `<< >>` $arithmetic % `4 64 70 130`
1   $arithmetic >> abs($arithmetic)
2   `- ~`$arithmetic
2   `min max`($arithmetic, $arithmetic)
2   $arithmetic.`bit_count bit_length`()
2   divmod($arithmetic, `3 -5 16 2**64+1`)[`0 1`]
2   $arithmetic if $arithmetic `< <= == != > >=` $arithmetic else $arithmetic
1   $arithmetic `and or` $arithmetic
2   $edge
2   $int
""",
    "small": """
12  $int % `2 3 3 4 5`
2   $int & 3
3   $pair[`0 1`]
6   @depth % 5
1   min(len($seq_T), 5)
""",
    "bool": """
8   $int `< <= == != > >=` $int
1.5 $int `< <= !=` $int `< <= ==` $int
3   $T `< <= == != > >=` $T
1   $float `< <= == >` $int
2   not $any
1   bool($any)
2   $bool `and or & | ^` $bool
3   $T `in not\\in` $iter_T
3   $K `in not\\in` $members_K
2   $K in $mapping_K
3   $C in $const_set_C
2   $link in `$const_set_link $const_dict_link`
2   $C in $const_dict_C
1   $int in range($index, $small + 2, `1 2`)
1   $str in $str
2   `any all`($bool! for %T in $iter_T)
1   $list_T `== != < >=` $list_T
1   $tuple_T `== != < >=` $tuple_T
1.5 $members_K `== != <= < >= >` $members_K
1   $members_K.`isdisjoint issubset issuperset`($members_K)
.1  $mapping_K == $mapping_K
.7  (lambda table: table.keys() `== !=` tuple(table))($const_dict_K)
1   $list_T `is is\\not` $list_T
.5  $set_K is $set_K
.05 $T is $T
2   $opt_T `is is\\not` None
1   $opt_T `== !=` $opt_T
1   $str.`startswith endswith`($str)
.5  $letter.`isupper isalpha islower isdigit`()
1   $colour `is ==` Colour.`RED BLUE`
1   $side `is == !=` $side
.7  isinstance($any, `int bool str tuple float list (set,dict) frozenset`)
.5  type($any) is `int bool str tuple float list set frozenset`
1   operator.`lt le eq ne gt ge`($T, $T)
""",
    "any": """
6   $T
2   $opt_T
1   $list_T
1   $tuple_T
2   $members_K
1   $dict_K
""",
    "float": """
5   $float `+ - *` $float
2   $float `+ - *` $index
2   $float / ($small + 1)
2   $int % 1000 / `3 7.3 -8`
1   float($index)
1   `- abs`($float)
1   $float ** 2
2   math.sqrt(abs($float))
2   math.`log log2`($small + 1)
3   math.`exp tanh`($index / 2)
1   sum((%small / 4 for %small in $iter_small), 0.0)
""",
    "str": """
4   $str + $str
1   $str * ($int % 3)
3   $str[$index:]
2   $str[$index:$index]
1   $str[::`-1 2 -2`]
2   @str[:@small] + $letter + @str[@small + 1:]
3   $str.`lower upper swapcase`()
2   $str.`ljust rjust`($small, '`. -`')
2   $str.`strip lstrip rstrip`('`. X XO`')
.3  format($small % 4)
2   $str.replace($letter, $str)
2   `'' '' '-'`.join($iter_str)
1   chr(97 + $small)
1   str($small)
2   f'{@str}-{@int % 3}'
1   f'{@int % 4}:{@int2 % 2}'
1   $side.`value name`
1   $colour.name
.5  $letter.`title capitalize`()
.4  bin($int % 20)
""",
    "pair": """
8   ($small, $small)
1   divmod($int % 9, 3)
1   $pair[::-1]
.5  operator.itemgetter(1, 0)($pair)
""",
    "point": """
3   Point(y=$int, x=$int)
4   $point._replace(`x y`=$int)
2   Point(*$pair)
1   Point(*map(operator.`add sub`, $point, $pair))
""",
    "far": "5   $small * 1000000007 - 5",
    "square": "3   Square(column=$small, row=$small)\n2   dataclasses.replace($square, row=$small)",
    "opt_T": """
4   $T if $bool else None
2   None if $bool else $opt_T
2   next($lazy_T, None)
1   max($iter_T, default=None)
2   $const_list_opt_T[$int % 3]
""",
    "opt_int": "4   $mapping_K.get($K)\n2   $const_dict_C.get($C)",
    "list_T": """
3   [$T, $T, $T]
4   [$T! for %U in $iter_U]
2   [$T! for %U in $iter_U if $bool!]
.7  [$T! for %small in range($small) for %U in $seq_U]
4   list($iter_T)
2   sorted($iter_T)
1.5 sorted($iter_T, key=$rank_T, reverse=$bool)
2   sorted($members_T)
2   $list_T + $list_T
1   [$T] * $small
2   $list_T[$index:$index]
.7  $list_T[::`-1 2`]
1   $list_T.copy()
1   [*$iter_T, $T]
2   $list_T if $bool else $list_T
1   $list_T or $list_T
1   $const_list_list_T[$int % 3]`[:] .copy()`
""",
    "list_int": "8   @grid[$int % len(@grid)]\n6   @groups[$small]",
    "list_str": "4   $str.split('`. X`')",
    "list_pair": "2   sorted($iter_pair, key=operator.itemgetter(`0 1`))",
    "tuple_T": """
5   tuple($iter_T)
2   $tuple_T + $tuple_T
2   $tuple_T[$index:$index]
1   $tuple_T[::`-1 2`]
1   ($T,) * $small
1   (*$seq_T, $T)
2   @tuple_T[:@small] + ($T,) + @tuple_T[@small + 1:]
2   (*@list_T[:@small], $T, *@list_T[@small + 1:])
1   $tuple_T if $bool else $tuple_T
""",
    "seq_T": "5   $list_T\n2   $tuple_T\n1   $const_list_T\n.5  $const_list_list_T[$int % 3]",
    "iter_T": """
8   $seq_T
7   $lazy_T
1   $mapping_T
.5  $mapping_T.keys()
.15 $seq_T if $bool else $lazy_T
""",
    "iter_int": """
3   range($index, $small + 2)
1   range($small, $index, `-1 -2 2`)
3   $mapping_K.values()
.5  $const_range
4   @deque
2   @counter.values()
1   $iter_small
.2  range($small) if $bool else [$int]
""",
    "iter_small": "8   range($small + `0 1`)\n2   @counter\n2   @groups",
    "iter_str": "5   $str",
    "iter_colour": "4   Colour",
    "lazy_T": """
4   ($T! for %U in $iter_U)
3   (%T for %T in $iter_T if $bool!)
2   iter($iter_T)
3   reversed($list_T)
.5  reversed($seq_T)
2   map(lambda %U: $T!, $iter_U)
.7  map(lambda %U, %int: $T!, $seq_U, $iter_int)
1.5 filter(lambda %T: $bool!, $iter_T)
.5  filter(None, $iter_T)
1.5 itertools.chain($iter_T, $iter_T)
2   ($T! for %int, %U in enumerate($iter_U`, ,1`))
2   ($T! for %small, %U in zip(range(`2 3 4`), $iter_U))
1   ($T! for %T, %U in zip($iter_T, $seq_U))
.1  ($T! for %T, %U in zip($lazy_T, $lazy_U))
1   ($T! for %U, %U2 in itertools.`combinations permutations`($seq_U[:4], 2))
1   ($T! for %U, %U2 in itertools.pairwise($iter_U))
1   ($T! for %U, %small in itertools.product($iter_U, range(2)))
1   ($T! for %K, %int in $mapping_K.items())
""",
    "lazy_int": """
3   map($fn, $iter_int)
2   map(sum, itertools.`combinations permutations`($list_int, 2))
1   map(sum, itertools.product($list_int, $tuple_int))
1   map(operator.`add sub mul`, $seq_int, $iter_int)
2   itertools.chain.from_iterable(@grid)
1   map(sum, zip(*$const_list_pair[:3]))
1   (%int for %small, %int in $counter.most_common($index))
""",
    "lazy_pair": """
4   zip(range(4), $iter_small)
3   itertools.product($iter_small, range(2))
3   itertools.`combinations permutations`($list_small, 2)
3   itertools.pairwise($iter_small)
""",
    "set_K": """
2   {$K, $K, $K}
3   {$K! for %U in $iter_U}
3   set($iter_K)
2   set($members_K)
4   $set_K `| & - ^` $members_K
2   $set_K.`union intersection difference symmetric_difference`($iter_K)
1   $set_K.copy()
2   $set_K if $bool else $set_K
1   $const_list_set_K[$int % 3].copy()
.5  $const_list_set_K[$int % 3] `| & - ^` $members_K
.3  $const_set_K `| -` $members_K
""",
    "frozen_K": """
3   frozenset($iter_K)
2   frozenset($members_K)
3   $frozen_K `| & - ^` $members_K
1   $frozen_K.`union difference`($iter_K)
1   $const_list_frozen_K[$int % 3]
""",
    "members_K": "5   $set_K\n2   $frozen_K\n1   $const_set_K\n1   $const_list_set_K[$int % 3]",
    "dict_K": """
2   {$K: $int, $K: $int}
3   {$K!: $int! for %U in $iter_U}
1   dict(zip($seq_K, $iter_int))
2   dict($mapping_K)
1   $mapping_K.copy()
1   $dict_K if $bool else $dict_K
1   $const_list_dict_K[$int % 3].copy()
""",
    "mapping_K": "5   $dict_K\n2   $const_dict_K",
    "grid": """
2   [$list_int! for %small in range(`2 3`)]
2   [list(%seq_int) for %seq_int in $const_list_list_int]
2   @grid`[:] .copy() [::-1]`
2   [%list_int[:] for %list_int in @grid]
2   [$list_int, $list_int]
""",
    "fn": """
5   lambda %int: $int!
1   `abs operator.neg`
1   functools.partial(operator.`add sub xor`, $int)
1   functools.partial(lambda %T, %int: $int!, $T)
""",
    # An int, worked out while a container changes.
    "effect_list_T": """
3   (len(IT) < 9 and IT.append($kept_T)) or len(IT)
1   IT.reverse() or $int
2   len([IT.pop(`0 -1`)]) if IT else 0
""",
    "effect_list_int": "3   IT.pop() if IT else $int",
    "effect_set_K": "3   IT.`add discard`($K) or len(IT)",
    "effect_dict_K": "2   IT.setdefault($K, $kept_int)\n2   IT.pop($K, $int)",
    "effect_grid": "1   IT.reverse() or $int",
    "effect_deque": "1   IT.`pop popleft`() if IT else $int",
    "effect_counter": "1   IT.pop($small, 0)",
    "effect_groups": "1   len(IT[$small])",
}

# How to keep a value from growing each time round.
LIMITS = {
    "int": "3   $int % `101 1009 -17`\n1   $int & `255 2**64-1`",
    "float": "1   max(-99.0, min($float, 99.0))",
    "str": "1   $str[:6]",
    "point": "1   Point($kept_int, $kept_int)",
    "list_T": "1   [$kept_T, $kept_T]\n1   @list_T\n1   $list_T[:0] + @list_T[:6]",
    "tuple_T": "1   ($kept_T, *@tuple_T[:5])\n1   ($kept_T, $kept_T)",
}

# What is put in the answer to show a variable's last value.
SHOWN = {
    "list_T": "1   tuple(IT)",
    "set_K": "2   tuple(sorted(IT))\n1   frozenset(IT)",
    "dict_K": "1   tuple(IT.items())",
    "counter": "1   tuple(IT.items())",
    "deque": "1   tuple(IT)",
    "grid": "1   tuple(sum(row) * 8 + len(row) for row in IT)",
    "groups": "1   tuple((key, sum(row), len(row)) for key, row in IT.items())",
    "fn": "1   IT(2)",
}

# An int that depends on a variable which is about to go out of scope.
TRACES = {
    **dict.fromkeys(("int", "small", "bool", "colour"), "1   IT"),
    **dict.fromkeys(("pair", "point"), "1   IT[0] - IT[1]"),
    **dict.fromkeys(("list_T", "tuple_T", "set_K", "dict_K", "str"), "1   len(IT)"),
    **dict.fromkeys(("list_int", "list_small", "set_small", "deque"), "3   sum(IT)"),
    "float": "1   IT > 1",
    "opt_T": "1   IT is None",
}

STATEMENTS = {
    "last": "2   $change\n1   @int `+= ^=` $kept_int",
    "declaration": """
4   #T = $T
6   #list_T = $list_T
3   #set_K = $set_K
2   #dict_K = $dict_K
1   #tuple_T = $tuple_T
1   #opt_T = $opt_T
.7  #frozen_K = $frozen_K
1   #grid = $grid
.7  #deque = $deque
.5  #counter = $counter
.5  #groups = $groups
.3  #side = $side
.5  #fn = $fn
""",
    "statement": """
6   $declaration
12  $change
5   $closure
5   #T = $T
2   #bool = $bool
3   @T = $kept_T
3   @int `+= -= ^= |=` $kept_int
.7  @list_T = $kept_list_T
.5  @tuple_T = $kept_tuple_T
.5  @opt_T = $kept_T if $bool else None
1   @int, @int2 = $kept_int, @int
1   #small, #small2 = $pair
.5  #int, #int2 = $point
.7  #T, *#list_T = [$T, *$iter_T]
.5  #int = @int + (@int := $kept_int) - @int
.4  #bool = any((@int := %int % 50) > $int for %int in $iter_int)
.7  #small = $small
    #tuple_int = (*@list_int[:#small], $effect, *@list_int[#small + 1:])
.35 #set_K = $const_list_set_K[@int % 3]`.copy() -{$K}`
    #set_K2 = #set_K
    #set_K `|= ^= ^= -=` `{$K} $members_K`
1.5 #list_T = @list_T
    $change!
2.5 #set_K = @set_K
    $change!
1   #dict_K = @dict_K
    $change!
.3  #frozen_K = @frozen_K
    #frozen_K `|= -= &=` $members_K
.3  #tuple_T = @tuple_T
    #tuple_T += ($T,)
.7  %fn = lambda %int: @int + $int!!
    $block
    #int = %fn($int)
3   %lazy_T = $lazy_T
    $change
    #list_T = list(%lazy_T)
1.2 %lazy_T = `reversed iter`(@list_T)
    $change
    #list_T = list(%lazy_T)
.7  %lazy_pair = itertools.`combinations permutations`(@list_small, 2)
    $change
    #int = sum($int! for %small, %small2 in (*%lazy_pair,))
.05 %lazy_T = $lazy_T
    #T = next(%lazy_T, $T)
    $change
    #list_T = list(%lazy_T)
.5  for %small in $members_small.copy():
        @int += %small
.3  assert $bool or $int % 5
.3  if $int % 11 == 7:
        raise `ValueError KeyError('no') IndexError(3)`
""",
    "compound": """
4   if $bool:
        $block
3   if $bool:
        $block
    else:
        $block
1   if (#int := $int) > $int:
        $block!
    elif $any:
        $block
1   if @opt_T is not None:
        %T = @opt_T
        $block!
6   for %T in $iter_T:
        $loop!
1.5 for %int, %T in enumerate($iter_T):
        $loop!
2.5 for %small, %T in zip(range(4), $iter_T):
        $change!
        $loop!
.4  for %small, %K in zip(range(4), (key for key in $seq_K if key not in @set_K)):
        @set_K.add(%K)
        $loop!
.3  for %K, %int in zip(list(@dict_K), @dict_K.values()):
        @dict_K[max(@dict_K)] += 1
        @int ^= %int
1   for %K, %int in list($mapping_K.items()):
        $loop!
.5  for %list_int in $grid:
        $loop!
1.5 for %T in $iter_T:
        if $bool!:
            break
        $loop!
    else:
        $block
1.5 %depth = $small
    while %depth > 0:
        %depth -= 1
        $loop!
.7  %depth = 0
    while (%depth := %depth + 1) < 4 and $bool!:
        $loop!
    else:
        $block
.7  match $small:
        case 0 | 3:
            $block
        case 1 if $bool:
            $block
        case _:
            $block
.7  match $pair:
        case (0, %small):
            $block!
        case (%small, 1 | 2) if $bool!:
            $block!
.3  match $colour:
        case Colour.RED:
            $block
        case Colour.BLUE | Colour.NONE:
            $block
.3  match $opt_str:
        case None:
            $block
        case 'X' | 'XO':
            $block
1   match `$tuple_int $list_int $deque $deque`:
        case [%int, %int2]:
            @int = $kept_int!
        case _:
            @int += 1
""",
    "in a loop": "7   if $bool:\n        `break continue`",
    "in a function": "6   if $bool:\n        return $R",
    "in a generator": "20  yield $R\n6   yield from $iter_R\n2   if $bool:\n        return",
    "in f": """
.04 $const_list_int.append($int)
.03 $const_dict_small[$small] = $int
.04 %set_small = $const_list_set_small[$int % 3]
    %set_small `|= -=` {$small}
    #int = len(%set_small)
.04 #list_int = $const_list_list_int[$int % 3] if $bool else [$int]
    #list_int += [1]
""",
    "change_list_T": """
6   +IT.append($kept_T)
1.5 +IT.insert($index, $kept_T)
1   +IT.extend($kept_list_T)
.7  +IT.extend($kept_T! for %small in range($small))
2   +IT += $kept_list_T
.1  +IT *= 2
1   +IT[$index:$index] = $kept_list_T
4   if IT:
        IT[$int % len(IT)] = $kept_T
.3  IT[$index] = $kept_T
1   if len(IT) > 1:
        IT[0], IT[-1] = IT[-1], IT[0]
1   if IT:
        del IT[$small % len(IT)]
1.5 if IT:
        IT.pop(`0 -1`)
1   %T = $T
    if %T in IT:
        IT.remove(%T)
1.5 IT.`reverse sort`()
.7  IT.sort(key=lambda %T: $int!!, reverse=$bool)
.3  IT.clear()
""",
    "change_list_int": "3   if IT:\n        IT[`0 -1`] `+= -= ^=` $kept_int",
    "change_set_K": """
4   IT.`add add discard`($K)
6   IT `|= |= -= -= &= ^=` $members_K
2   IT.`update difference_update intersection_update`($seq_K)
1   %K = $K
    if %K in IT:
        IT.remove(%K)
.1  IT.remove($K)
.3  if len(IT) == 1:
        IT.pop()
.3  IT.clear()
""",
    "change_dict_K": """
5   IT[$K] = $kept_int
2   %K = $K
    IT[%K] = IT.get(%K, 0) + $kept_int
2   if IT:
        IT[`min max`(IT)] += $kept_int
1   IT.pop($K, None)
1   IT.setdefault($K, $kept_int)
1   %K = $K
    if %K in IT:
        del IT[%K]
.15 IT.update($mapping_K)
.1  IT.clear()
""",
    "change_grid": """
2   +IT.append($kept_list_int)
2   IT[$int % len(IT)] = $kept_list_int
1   IT[0], IT[-1] = IT[-1], IT[0]
5   #list_int = IT[$int % len(IT)]
    $change!
""",
    "change_deque": "4   +IT.`append appendleft`($kept_int)\n1   +IT.extend($kept_list_int)\n2   if IT:\n        IT.`pop popleft`()",
    "change_counter": "4   IT[$small] `+= -=` $small\n1   del IT[$small]",
    "change_groups": "1   +IT[$small].append($kept_int)",
}

# A function's first line is its result's type and a call of it. These can also be closures.
FUNCTIONS = """
4   T: NAME($int, $U)
    def NAME(%int, %U):
        $steps!
        return $T!
1   T: NAME($U`, ,2 ,k=5`)
    def NAME(%U, k=1):
        %int = k
        return $T!
.5  int: NAME($int, *$pair, last=$U)
    def NAME(%int, *%tuple_int, last):
        %U = last
        return $int!
4   int: NAME($list_U, $int)
    def NAME(%list_U, %int):
        $change!
        return $int!
2   int: NAME($set_K, $K)
    def NAME(%set_K, %K):
        $change!
        return $int!
1   int: NAME($dict_K, $K)
    def NAME(%dict_K, %K):
        $change!
        return $int!
3   list_T: NAME($list_T, $int)
    def NAME(%list_T, %int):
        $change!
        return $list_T!
2   list_T: NAME($T)
    def NAME(%T):
        %list_T = [%T]
        $steps!
        return %list_T
1.5 set_K: NAME($set_K, $int)
    def NAME(%set_K, %int):
        $steps!
        return $set_K!
1   opt_T: NAME($iter_T, $int)
    def NAME(values, %int):
        for %T in values:
            if $bool!:
                return %T
3   lazy_T: NAME($int)
    def NAME(%int):
        yield $T!
        $steps!
        yield $T!
3   lazy_T: NAME($list_T, $int)
    def NAME(%list_T, %int):
        for _ in range(`2 3`):
            $change!
            yield $T!
2   lazy_T: NAME($iter_T, $int)
    def NAME(values, %int):
        for %T in values:
            $loop!
            yield %T
1.5 lazy_T: NAME($U)
    def NAME(%U):
        yield from $lazy_T!
        yield $T!
2   fn: NAME
    def NAME(%int):
        $steps!
        return $int!
1.5 int: NAME($small, $int)
    def NAME(%depth, %int):
        if %depth <= 0:
            return $int!
        return NAME(%depth - 1, $kept_int!) `+ - ^` $kept_int!
1   list_T: NAME($small, $list_T)
    def NAME(%depth, %list_T):
        if %depth <= 0:
            return %list_T
        return NAME(%depth - 1, %list_T + [$kept_T!])
"""

CLOSURES = """
5   int: NAME($int)
    def NAME(%int):
        @int = $kept_int!
        return $int!
4   int: NAME($T)
    def NAME(%T):
        $change!
        return $int!
3   lazy_T: NAME()
    def NAME():
        for %T in $iter_T:
            @int += 1
            yield %T
1.5 statement: $walk($small, NAME)
    def NAME(%int):
        $change!
.7  statement: $walk($small, NAME)
    def NAME(%int):
        if %int != `0 1 2`:
            @int = %int + `1 7`
"""

HELPERS = """
1   walk: NAME
    def NAME(n, visit):
        if n >= 0:
            visit(n)
            NAME(n - `1 2`, visit)
1   int: NAME($small, $fn)
    def NAME(%depth, %fn):
        return 0 if %depth <= 0 else %fn(%depth) + NAME(%depth - 1, %fn)
.7  int: NAME($small, $list_T)
    def NAME(%depth, %list_T):
        if %depth > 0:
            $change!
            NAME(%depth - 1, %list_T)
        return $int!
.2  int: NAME($int % 400)
    def NAME(n):
        return 0 if n <= 0 else 1 + NAME(n - 1)
2   fn: NAME($T)
    def NAME(%T):
        return lambda %int: $int!
2   fn: functools.partial(NAME, $U`, ,k=4`)
    def NAME(%U, %int, k=2):
        return $int! + k
1.5 T: NAME($int, $U)
    @@functools.lru_cache(maxsize=None)
    def NAME(%int, %U):
        return $T!
1   int: NAME($int % 12, $small)
    @@functools.cache
    def NAME(%depth, %small):
        if %depth < 2:
            return $int!
        return (NAME(%depth - 1, %small) + NAME(%depth - 2, $small!)) % 1009
1.5 tuple_T: NAME($small)
    @@functools.cache
    def NAME(%small):
        return $tuple_T!
.7  tuple_T: NAME($small)
    @@functools.cache
    def NAME(%depth):
        return ($T!,) if %depth <= 0 else NAME(%depth - 1) + ($T!,)
.05 list_int: NAME($small)
    @@functools.cache
    def NAME(%small):
        return [%small]
1.2 statement: #list_T = NAME(@list_T, $int); #list_T2 = NAME($list_T, $int); NAME(#list_T, `0 1 7`)
    def NAME(%list_T, %int):
        %list_T2 = $list_T!
        $change!
        $compound!
        $steps!
        $compound!
        return `%list_T %list_T2 %list_T2`
.5  statement: #int = NAME($int, $list_int) - NAME($small, $list_int) + NAME(3, [$int])
    def NAME(%int, %list_int):
        $compound!
        $steps!
        $compound!
        return $int!
"""

METHODS = {
    "Point": """
1.5 T: $point.NAME($U)
    def NAME(%point, %U):
        $steps!
        return $T!
1   T: $point.NAME
    @@property
    def NAME(%point):
        return $T!
.4  T: Point.NAME($U)
    @@staticmethod
    def NAME(%U):
        return $T!
1   point: Point.NAME($int)
    @@classmethod
    def NAME(cls, %int):
        return cls($int!, y=%int)
.5  lazy_T: $point.NAME()
    def NAME(%point):
        yield $T!
        $steps!
.3  T: $point.NAME($int)
    @@functools.cache
    def NAME(%point, %int):
        return $T!
.3  T: $point.NAME($int)
    def __NAME(%point, %int):
        return $T!
    def NAME(self, n):
        return self.__NAME(n + 1)
.15 statement: %point = $point; %point += $point; #int = %point[0]
    def __iadd__(self, other):
        return Point(self.x + other.x, self.y + other.y)
.04 bool: $point == $point
    def __eq__(self, other):
        return self[0] == other[0]
    __hash__ = tuple.__hash__
.04 bool: bool($point)
    def __bool__(self):
        return self.x > 0
.03 int: abs($point)
    def __abs__(self):
        return abs(self.x) + abs(self.y)
""",
    "Colour": """
.7  T: $colour.NAME($int)
    def NAME(%colour, %int):
        return $T!
.15 statement: #int = ~$colour
    def __invert__(self):
        return 2 - self.value
.03 int: -$colour
    def __neg__(self):
        return 2 - self.value
""",
    "Side": """
.5  T: $side.NAME
    @@property
    def NAME(%side):
        return $T! if %side is Side.LEFT else $T!
""",
}
