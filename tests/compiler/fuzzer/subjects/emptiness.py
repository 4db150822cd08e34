"""Functions that make a list which is then only tested, and whose later rounds may have effects."""

EXPRESSIONS = {
    "bool": "40  $tested",
    "listing": "1   $list_int",
}

LEAVES = {"tested": "3   not $listing\n2   len($listing) `== != >` 0\n2   $listing `== !=` []"}

STATEMENTS = {
    "statement": "20  #bool = $tested\n10  if $listing:\n        $block",
}

_LISTERS = """
8   HEAD
        found = []
        values = `range(4) list($iter_int!)`
        for %int in values:
            $loop!
            if $bool!:
                `found.append(%int) found.append(%int) found+=[%int] found.extend(range(%int%2))`
        return `found found found sorted(found) found\\or\\[1][:$small]`
3   HEAD
        values = $seq_int!
        found = [n for n in values if n > 0 or $bool!]
        for %int2 in range(3):
            if $bool!:
                found.append($effect!)
        $steps!
        return found
3   HEAD
        found = []
        for %int in range(4):
            found.append(%int)
            if $bool!:
                `found.pop() found=[] found.clear() break return\\[] return\\found`
        return `found found[1:] found[$small!:]`
5   HEAD
        values, others = $seq_int!, $list_int!
        return [`$int! $effect!` for n in values if n > 0 or $bool!]`\\  \\  +others`
"""

_HEADS = (
    "listing: NAME($list_int, $int)\n    def NAME(%list_int, %int3):",
    "listing: NAME($dict_K, $set_K)\n    def NAME(%dict_K, %set_K):",
)

HELPERS = "".join(_LISTERS.replace("HEAD", head).lstrip() for head in _HEADS)
CLOSURES = _LISTERS.replace("HEAD", "statement: #bool = not NAME()\n    def NAME():")
