"""Numbers as text and back again, and output, which native code leaves out."""

# ruff: noqa: E501

ITEMS = {"str": 10, "square": 3}

LEAVES = {
    "writable": "5   $int\n2   $small\n3   $str\n1   $bool\n1   $opt_small\n1   $colour\n1   $side\n1   $square",
    "numeral": "3   str($int)\n1   f'{@int:03d}'\n1   '`+ 0 -0`' + str($small)\n.3  '1-2X'[$small:]",
}

EXPRESSIONS = {
    "str": """
6   str($writable)
5   ('%' 's') % ($writable,)
4   ('%' 'd,%' 's') % ($int, $writable)
2   ('%' 'd:%' 'i') % `$pair $point`
5   '`{}{} {1}-{0} {{{}}}{}`'.format($writable, $writable)
6   f'{@int`:d :02d :05d :b :04b`}{@str}'
4   f'{@int}{@int2}'
2   repr(`$int $bool $opt_small $letter`)
3   format($int, '`d 03d b`')
3   '`- ,`'.join(map(str, $iter_int))
2   `$str $numeral`.zfill($small)
2   str(`$list_int $pair`)
2   $str.partition('`. X - XO`')[`0 1 2`]
""",
    "int": "26  int($numeral)\n2   int(format($int, 'b'), 2)\n3   sum(map(int, f'{@int},{@int2}'.split(',')))\n6   len($str)\n3   $str.rfind($str)",
    "bool": "9   `$str $numeral`.`isdigit isalpha isalnum isnumeric islower isupper isspace`()\n4   $numeral `== <` $numeral",
}

STATEMENTS = {
    "declaration": "24  #str = $str",
    "statement": """
30  #str = $fresh_str
12  @int = $fresh_int % 101
2   print(@T, 'of', f'{@int:>4}'`, ,end=""`)
2   print($effect)
2   logging.debug('%s', `@int $effect`)
""",
}
