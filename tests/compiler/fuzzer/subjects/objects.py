"""Instances. A `box` is a Box or a Crate, a `stock` a dataclass, and a `square` a frozen one.

A `mixed` value is one of several unlike types.
"""

# ruff: noqa: E501

ITEMS = {"square": 3}

CLASSES = {
    "Box": """
3   class Box:
        BONUS = 3
        def __init__(self, n, cells=None, **kwargs):
            self.n, self.cells, self.link = n, [1] if cells is None else cells, None
            self.__own = kwargs.get('own', 2)
        def size(self):
            return self.n + self.__own + self.BONUS
        def __len__(self):
            return len(self.cells)
1   class Box:
        __slots__ = ('n', 'cells', 'link', 'extra', '__own', '__dict__')
        BONUS = 3
        def __init__(self, n, cells=None, own=2):
            self.n, self.cells, self.link, self.__own = n, cells or [1], None, own
        def size(self):
            return self.n - self.__own + self.BONUS
1.5 class Box:
        BONUS = 3
        link = None
        def __init__(self, n, cells=(1,), own=2):
            self.n, self.cells = n + own, list(cells)
        def size(self):
            return self.n + self.BONUS
        def __eq__(self, other):
            return isinstance(other, Box) and self.n == other.n
        def __bool__(self):
            return self.n != 2
""",
    "Crate": """
1   class Crate(Box):
        BONUS = 5
        def __init__(self, n):
            super().__init__(n, [n % 3, 2], own=n % 5)
            self.__own = 7
        def size(self):
            return super().size() * 2 + self.__own
""",
    "Stock": """
1   @@dataclasses.dataclass`() (slots=True) (order=True)`
    class Stock:
        n: int
        cells: list = dataclasses.field(default_factory=list)
        note: int = dataclasses.field(default=0, compare=False)
        def __post_init__(self):
            self.note = (self.note + self.n) % 7
""",
}

LEAVES = {
    "box": "3   Box($int)\n3   Box($int, $list_int)\n1   Box($int, own=$small)\n2   Crate($int)",
    "opt_box": "1   $box if $bool else None",
    "boxes": "2   [$box, $box]\n1   [$box] * 2\n1   [Box(%int) for %int in range(2)]",
    "shelf": "1   {$small: $box, $small: $box}",
    "stock": "1   Stock($int)\n2   Stock($int, $list_int`, ,note=3`)",
    "mixed": "1   $unlike if $bool else $unlike",
    "unlike": "2   $int\n1   $str\n1   $pair\n1   None\n1   $square\n1   $side\n1   $box\n1   $list_int",
}

EXPRESSIONS = {
    "box": """
3   `copy.copy copy.deepcopy`($box)
2   $box if $bool else $box
3   @boxes[$int % len(@boxes)]
2   @box.link or $box
1   @box if @box.link is None else @box.link
1   $opt_box or $box
1   `min max`($boxes, key=lambda box: box.n)
1   $shelf.get($small, $box)
3   Box($int, $list_int)
1   Crate($int)
""",
    "boxes": """
2   `copy.copy copy.deepcopy list`($boxes)
2   [$box, $box, $box]
1   [$box! for %box in $boxes]
1   sorted($boxes, key=lambda box: box.size())
1   list($shelf.values())
""",
    "shelf": "1   `copy.copy copy.deepcopy dict`($shelf)\n1   dict(enumerate($boxes))",
    "stock": """
2   `copy.copy copy.deepcopy dataclasses.replace`($stock)
1   dataclasses.replace($stock, `n note`=$int)
1   $stock if $bool else $stock
2   Stock($int, $list_int)
""",
    "mixed": "2   $mixed if $bool else $unlike\n1   [$unlike, $unlike][$int % 2]\n1   $mixed or $unlike",
    "int": """
16  $box.n
7   $box.size()
2   $box.BONUS
4   getattr($box, 'extra', $int)
6   $stock.`n note`
2   sum(box.n for box in $boxes)
2   @mixed if type(@mixed) is int else -1
2   len(@mixed) if isinstance(@mixed, (str, tuple, list)) else -1
1   @mixed.n if isinstance(@mixed, Box) else -1
1   getattr($mixed, '`n row`', -1)
""",
    "bool": """
5   $box `is is\\not == !=` $box
2   $box in $boxes
2   $box.cells is $list_int
2   hasattr($box, 'extra')
2   isinstance($box, Crate)
1   not $box
3   $stock `== != is` $stock
3   $mixed `== !=` `$mixed $unlike`
1   not $mixed
""",
    "list_int": "24  $box.cells\n9   $stock.cells",
    "list_T": "3   `copy.copy copy.deepcopy`($list_T)",
    "set_K": "2   `copy.copy copy.deepcopy`($set_K)",
    "dict_K": "2   `copy.copy copy.deepcopy`($dict_K)",
    "grid": "4   `copy.copy copy.deepcopy`($grid)\n2   [box.cells for box in $boxes]\n2   [list(row) for row in zip(*$grid, [1, 2])] or [[0]]",
    "lazy_int": "2   itertools.islice(itertools.count($int`, ,3`), $small)\n2   map(sum, zip(*@grid))",
    "lazy_T": "1   itertools.repeat($T, $small)\n1   itertools.islice($iter_T, $small`, ,4 ,None,2`)",
    "effect_box": "1   setattr(IT, '`n extra`', $kept_int) or IT.n\n1   IT.cells.reverse() or $int",
    "effect_boxes": "1   IT.reverse() or $int",
    "effect_shelf": "1   IT.setdefault($small, $kept_box).n",
    "effect_stock": "1   setattr(IT, 'n', $kept_int) or IT.n",
}

LIMITS = {
    "box": "1   Box($kept_int, $kept_list_int)\n1   @box\n.5  Crate($kept_int)\n.5  `copy.copy copy.deepcopy`(@box)",
    "mixed": "1   $kept_int if $bool else `None $pair $kept_str $square`",
}

SHOWN = {
    "box": "1   (IT.n, tuple(IT.cells), getattr(IT, 'extra', None), (IT.size(), IT.link and IT.link.n or 0))",
    "opt_box": "1   None if IT is None else IT.n",
    "boxes": "1   tuple(box.size() * 8 + sum(box.cells) for box in IT)",
    "shelf": "1   tuple((key, box.n, len(box.cells)) for key, box in IT.items())",
    "stock": "1   (IT.n, tuple(IT.cells), IT.note)",
    "mixed": "1   IT.n if isinstance(IT, Box) else len(IT) if isinstance(IT, list) else IT",
}

TRACES = dict.fromkeys(("box", "stock"), "1   IT.n + len(IT.cells)")

STATEMENTS = {
    "declaration": "22  #box = $box\n7   #boxes = $boxes\n3   #shelf = $shelf\n8   #stock = $stock\n4   #mixed = $mixed\n2   #opt_box = $opt_box",
    "statement": """
6   #box = $fresh_box
    $change!
3   #boxes = $fresh_boxes
2   #stock = $fresh_stock
2   #mixed = $fresh_mixed
2   #grid = $fresh_grid
2   #list_int = list($fresh_lazy_int)
4   #box = @box
    $change!
4   #box = `copy.copy copy.deepcopy`(@box)
    $change!
2   #box, #boxes, #list_int = copy.deepcopy((@box, @boxes, @list_int))
    $change!
2   @box = $kept_box
1   @box, @box2 = @box2, @box
1   @mixed = $kept_mixed
""",
    "compound": "5   for %box in $boxes[:3]:\n        $change!\n        $loop!",
    "change_box": """
4   IT.n `= += -= ^=` $kept_int
3   IT.cells = $kept_list_int
4   #list_int = IT.cells
    $change!
2   IT.extra = $kept_int
1   IT.BONUS `= +=` $small
1   IT.link = `None IT $kept_box $kept_box`
1   IT.n, IT.cells = len(IT.cells), [IT.n % 5]
""",
    "change_boxes": """
2   +IT.append($kept_box)
2   IT[$int % len(IT)] = $kept_box
2   IT[$int % len(IT)].n += $kept_int
1   IT[0], IT[-1] = IT[-1], IT[0]
3   #box = IT[$int % len(IT)]
    $change!
""",
    "change_shelf": "2   IT[$small] = $kept_box\n2   #box = IT[`min max`(IT)]\n    $change!",
    "change_stock": "2   IT.`n note` `= +=` $kept_int\n1   IT.cells = $kept_list_int\n2   #list_int = IT.cells\n    $change!",
}

FUNCTIONS = """
6   box: NAME($box, $int)
    def NAME(%box, %int):
        $change!
        return $box!
4   int: NAME($box, $box)
    def NAME(%box, %box2):
        $change!
        return $int!
"""

HELPERS = """
2   box: NAME($small, $box)
    def NAME(%depth, %box):
        if %depth <= 0:
            return %box
        $change!
        return NAME(%depth - 1, $kept_box!)
"""

METHODS = {
    "Box": """
14  T: $box.NAME($U)
    def NAME(%box, %U):
        $change!
        return $T!
5   T: $box.NAME
    @@property
    def NAME(%box):
        return $T!
4   T: $box.NAME
    @@functools.cached_property
    def NAME(%box):
        return $T!
3   box: `Box Crate $box`.NAME($int)
    @@classmethod
    def NAME(cls, %int):
        return cls($int!)
2   T: $box.NAME($U)
    @@staticmethod
    def NAME(%U):
        return $T!
3   lazy_T: $box.NAME()
    def NAME(%box):
        yield $T!
        $change!
        yield $T!
3   statement: @box.NAME `= +=` $kept_int
    @@property
    def NAME(self):
        return self.n // 2
    @@NAME.setter
    def NAME(%box, %int):
        %box.n = $kept_int!
3   box: $box `+ -` $int
    def __add__(%box, %int):
        return Box($int!)
    __sub__ = __add__
2   statement: @box *= $small
    def __imul__(%box, %small):
        %box.n = $kept_int!
        return `%box %box Box(%small)`
2   int: $box[$small]
    def __getitem__(%box, %small):
        return $int!
2   bool: $box `< >` $box
    def __lt__(%box, %box2):
        return %box.n < %box2.size()
1   bool: $int in $box
    def __contains__(self, n):
        return n % 3 in self.cells
1   int: $box($int)
    def __call__(%box, %int):
        return $int!
""",
    "Stock": """
4   int: $stock.NAME($U)
    def NAME(%stock, %U):
        $change!
        return $int!
""",
}
