"""The less common functions of the standard library."""

IMPORTS = {module: f"import {module}" for module in ("bisect", "heapq")}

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
6   #int = bisect.`bisect bisect_left bisect_right`($list_T, $T)
2   #int = math.isqrt($int)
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
