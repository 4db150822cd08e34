"""Regular expressions, and NumPy's arrays of text and of objects. A `sheet` is one of 3 by 3."""

IMPORTS = {"np": "import numpy as np", "re": "import re"}

CLASSES = {
    "Marks": "1   class Marks:\n        DTYPE = `str np.str_ np.array('XO').dtype object object`"
}

ITEMS = {"str": 8}

LEAVES = {
    "mark": "3   '`X O .`'\n3   'XO.'[$int % 3]\n1   $str[:1]",
    "rank": "2   $int % 3\n2   `0 1 2 -1`",
    "sheet": """
3   np.full((3, 3), $mark, Marks.DTYPE)
3   np.array([[$mark, 'X', '.'], ['O', '.', '.'], ['.', 'O', $mark]], dtype=Marks.DTYPE)
""",
    "pattern": """
2   '`X+ [XO]*? [^X]{1,2} X.O [a-z][.]? X|O|$ ^. (X)|(.) (?:XO)?. ([^0-9])(X*)`'
1   'X.' if $bool else 'O?'
1   $mark + '.'
""",
}

EXPRESSIONS = {
    "sheet": """
3   `np.copy np.array copy.copy copy.deepcopy`($sheet)
3   np.`fliplr flipud rot90 transpose`($sheet)
1   np.roll($sheet, $index)
1   np.full_like($sheet, $mark)
""",
    "str": """
9   str($sheet[$rank, $rank])
6   ''.join($sheet`[0] .diagonal() .flat .T[1]`)
6   re.sub($pattern, `'' '-' $mark`, $str)
3   re.match('(.?)(X*)', $str).`group() group(1) groups()[1]`
""",
    "bool": """
8   bool(np.`all any`($sheet`[0] [:,1] [::2]` `== !=` $mark))
3   np.array_equal($sheet, $sheet)
3   $mark in $sheet
9   re.`match search fullmatch`($pattern, $str) is None
2   bool(re.compile('[.O]X?').match($str))
""",
    "int": """
9   int(np.count_nonzero($sheet == `$mark $sheet $sheet[0]`))
5   len(re.`findall split`($pattern, $str))
6   sum(%found.`start() end() span()[1]` for %found in re.finditer($pattern, $str))
""",
}

SHOWN = {"sheet": "1   tuple(IT.flatten().tolist())"}

TRACES = {"sheet": "1   int((IT == 'X').sum())"}

STATEMENTS = {
    "declaration": "40  #sheet = $sheet\n12  #str = $str",
    "statement": """
20  #sheet = $fresh_sheet
20  #str = $fresh_str
12  @int = $fresh_int % 101
8   #bool = $fresh_bool
4   #sheet = `@sheet @sheet.T @sheet[::-1]`
    $change!
""",
    "change_sheet": """
5   IT[$rank, $rank] = $mark
2   IT[`$rank :,$rank`] = `$mark $sheet[1] ['X','O','.']`
1   IT[$sheet == $mark] = $mark
1   IT.fill($mark)
""",
}
