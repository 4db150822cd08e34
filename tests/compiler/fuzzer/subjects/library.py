"""The less common functions of the standard library."""

IMPORTS = {module: f"import {module}" for module in ("bisect", "heapq", "typing")}

CLASSES = {
    "Step": """
1   class Step(typing.NamedTuple('Step', [('dx', int), ('dy', int)])):
        def __new__(cls, dx, dy=1):
            return super().__new__(cls, dx % 9, dy)
        def __add__(self, other):
            return Step(self.dx + other[0], self.dy - other[1])
        __radd__ = __add__
        def __neg__(self):
            return Step(self.dy, self.dx)
        def __str__(self):
            return 'abcdefghi'[self.dx]
""",
    "Rank": """
1   @@functools.total_ordering
    class Rank:
        def __init__(self, n):
            self.n = n
        def __`lt ge`__(self, other):
            return self.n % 5 < other.n % 5
        def __deepcopy__(self, memo):
            return Rank(self.n + 1)
""",
}

LEAVES = {
    "derived": """
2   itertools.accumulate($iter_int`, ,max ,operator.xor`)
4   itertools.`takewhile dropwhile filterfalse`(lambda %int: $bool!, $iter_int)
.5  itertools.filterfalse(None, $iter_int)
1   itertools.compress($iter_int, $seq_bool)
1   itertools.starmap(operator.sub, $iter_pair)
2   (key * 9 + len(list(group)) for key, group in itertools.groupby($iter_small))
1   (sum(group) for _, group in itertools.groupby($seq_int, key=lambda n: n % 2))
1   itertools.islice(itertools.count($int`, ,3`), $small)
1   itertools.islice(itertools.cycle($iter_int), 5)
1   map(sum, itertools.zip_longest($seq_int, $seq_int, fillvalue=$int))
1   itertools.repeat($int, $index)
1   itertools.islice($iter_int, $small`, ,4 ,None,2`)
""",
}

EXPRESSIONS = {"lazy_int": "20  $derived"}

STATEMENTS = {
    "declaration": "8   #deque = $deque",
    "statement": """
24  #list_int = list($derived)[:6]
4   %lazy_int = $derived
    $change
    #list_int = list(%lazy_int)[:6]
3   %lazy_int = `$seq_int reversed($seq_int)` if $bool else $derived
    #list_int = list(%lazy_int)[:6]
2   #list_int = `list sorted`($seq_int if $bool else $derived)[:6]
2   #list_int = list((lambda: $derived if $bool else reversed($seq_int))())[:6]
6   #int = bisect.`bisect bisect_left bisect_right`($list_T, $T)
2   #int = math.isqrt(typing.cast(int, $int))
4   #int = operator.attrgetter('`dx dy`')(`Step($int) -Step($int,$int) $pair` + Step($int))
1   #str = str(Step($int) + $pair)
3   #bool = Rank($int) `< <= > >=` copy.deepcopy([Rank($int)])[0]
4   #int = hash(`$int $pair tuple($seq_bool) ($int,None,'x') frozenset($iter_small)`) % 1009
4   #int = math.gcd($int, $int)
3   #float = math.`copysign($float,$index) fabs($float) pow($small,$small)`
1   #bool = math.isinf($float)
6   #dict_K = `$dict_K|$mapping_K {**$mapping_K,$K:$int} {$K:$int,**$dict_K}`
""",
    "change_list_T": """
14  +heapq.heappush(IT, $kept_T)
10  if IT:
        heapq.heappop(IT)
7   +bisect.`insort insort_right`(IT, $kept_T)
""",
    "change_dict_K": "6   if IT:\n        IT.popitem()\n6   IT |= $mapping_K",
    "change_deque": "9   IT.rotate($index)\n5   if IT.count(1):\n        IT.remove(1)",
}
