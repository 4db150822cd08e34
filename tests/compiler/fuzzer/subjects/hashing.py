"""Keys that are too far apart for a bit each, and dicts and sets that are large enough to hash."""

ITEMS = {"far": 3, "square": 2}
KEYS = {"far": 8, "str": 6, "square": 4}

LEAVES = {
    "dict_far": "1   {n * 1000000007 - 5: n for n in range($small, `6 20`)}",
    "dict_str": "1   {'XO.'[n % 3] * (n // 3): n for n in range($small, `6 14`)}",
    "dict_square": "1   {Square(n % 4, n // 4): n for n in range($small, `6 14`)}",
}

STATEMENTS = {
    "declaration": "14  #set_K = $set_K\n20  #dict_K = $dict_K\n2   #frozen_K = $frozen_K",
    "compound": """
4   for %K in list(@dict_K):
        if $bool!:
            del @dict_K[%K]
        `pass @dict_K[%K]=1`
""",
}

EXPRESSIONS = {
    "dict_K": "2   dict.fromkeys($iter_K, $int)",
    "bool": "3   $dict_K `== !=` $dict_K",
    "int": "4   Counter($iter_K)[$K]\n8   @dict_K.get($K, -1)",
}
