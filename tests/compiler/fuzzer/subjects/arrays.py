"""NumPy. An `array` and a `mask` are 3 by 3, a `vector` is 3 long, and a `run` of any length.

A `number` is one of NumPy's ints. A program's arrays start with one dtype.
"""

# ruff: noqa: E501

IMPORTS = {"np": "import numpy as np"}

CLASSES = {
    "Cells": "1   class Cells:\n        DTYPE = `int np.int64 np.int8 np.int8 np.uint8 np.int16 'int32'`"
}

LEAVES = {
    "cell": "3   $small\n1   $int % 128",
    "array": """
2   np.array([[$cell, 0, 1], [2, 100, 0], [0, 1, $cell]], Cells.DTYPE)
1   np.`zeros ones`((3, 3), dtype=Cells.DTYPE)
1   np.full((3, 3), $cell, Cells.DTYPE)
1   np.arange(9).astype(Cells.DTYPE).reshape(3, `3 -1`)
""",
    "vector": "2   np.array([$cell, 1, $cell], dtype=Cells.DTYPE)\n3   $array[`$axis :,$axis`]",
    "run": "1   $vector[$index:]",
    "mask": "1   $array `== != > <=` $cell",
    "number": "3   $array[$axis, $axis]\n1   $vector[$axis]",
    "axis": "2   $int % 3\n1   $int % 6 - 3\n2   `0 1 2 -1`",
}

EXPRESSIONS = {
    "array": """
3   $array`.T .copy()`
3   np.`fliplr flipud flip rot90 transpose array asarray copy absolute sign`($array)
1   np.`zeros_like ones_like`($array)
.5  np.full_like($array, $cell)
1.5 $array[[$axis, 0, $axis]]
1   $vector[$array % 3]
1   $array[$array % 3, `$axis $array%2`]
1   np.rot90($array, $index)
1   $array[`::-1 :,::-1 :`]
2   `copy.copy copy.deepcopy`($array)
4   $array `+ - * & | ^` `$array $vector $cell $number`
1   $array `// % << >>` ($small + 1)
1   `- ~`$array
1.5 np.where($mask, $array, `$array $cell`)
1   $array * $mask
1.5 np.roll($array, $index`, ,0 ,axis=1`)
1   np.`vstack stack column_stack`([$vector, $vector, $vector])
1   np.concatenate([$array[:1], $array[1:]])
1   np.`maximum minimum add subtract multiply bitwise_and bitwise_or bitwise_xor`($array, `$array $cell`)
.5  np.clip($array, 1, $cell)
1   $array @ $array
.5  np.matmul($array, np.`eye identity`(3, dtype=Cells.DTYPE))
.5  np.negative(np.expand_dims($array, 1)[:, 0])
.5  np.pad($array[1:2, :1], 1, constant_values=$cell)
.5  $array.swapaxes(0, `0 -1`)
1   $array if $bool else $array
""",
    "vector": """
4   $array[`$axis :,$axis $axis,::-1`]
2   $array.diagonal().copy()
1   $array.`max min`(axis=`0 1`)
1   $array.`sum argmax`(axis=`0 -1`).astype(Cells.DTYPE)
2   $vector `+ - *` `$vector $cell`
1   $vector[`::-1 [2,0,0]`]
1   np.`amax amin`($array, 0)
.5  np.`diag diagonal`($array).copy()
1   $array.`flatten() reshape(-1) ravel().copy()`[`::4 2:7:2 :3`]
""",
    "run": """
2   $array[$mask]
1   $array[np.`where nonzero`($mask)]
2   $array.diagonal($index).copy()
1   $array[$index:, :$index].flatten()
1   $array[$vector > $cell].flatten()
1   np.append($vector, $run)
1   np.`hstack concatenate`(($run, $vector))
1   np.`unique sort`($run)
1   np.delete($vector, $axis)
1   np.convolve($vector, $run`, ,'valid'`)
1   $vector[$index:$index]
""",
    "mask": """
4   $array `== != < >=` `$array $vector $int%300`
2   $mask `& | ^ + *` $mask
1   np.`isin equal not_equal less less_equal greater greater_equal`($array, $vector)
1   `~ np.logical_not np.fliplr`($mask)
1   np.`logical_and logical_or`($array, $mask)
""",
    "number": """
4   $array[$axis`][ ,`$axis]
1   $array[`Point($axis,$axis) divmod($int%9,3)`]
3   $number `+ - * & | ^` `$number $cell`
1   $cell `+ - *` $number
1   $number `// % << >>` ($small + 1)
1   `- ~ abs`($number)
1   $array.`min max`()
1   $array.copy().flat[$int % 9]
1   $array[np.unravel_index($index, np.shape($array))]
""",
    "int": """
22  int($number)
3   $number.item()
1   $array.item(`$int%9 $axis,$axis`)
2   int(`$vector $run`.prod())
1   sum(int(@array[place]) for place in np.ndindex(2, $small % 4))
2   int(np.dot($vector, $vector))
1   int($array.cumsum()[$int % 9])
1   sum(row * int(number) for (row, _), number in np.ndenumerate($array))
10  int(`$array $vector $run $mask`.sum())
3   int($array.`argmax argmin trace`())
3   int(np.count_nonzero(`$array $mask $run`))
3   len($run)
2   $run.`size ndim shape[0]`
.5  np.empty(2, $array.dtype).size
2   sum(int(row) * 3 + int(column) for row, column in `np.argwhere($mask) zip(*np.where($mask))`)
""",
    "bool": """
10  bool($mask.`any all`())
4   bool(np.`any all`($mask, axis=`0 1`)[$axis])
6   bool($number `== < >=` `$number $int`)
3   $cell in `$array $run`
3   np.array_equal($array, $array)
2   `any all`($vector == $cell)
""",
    "list_int": "10  `$vector $run`.tolist()\n3   np.flatnonzero($mask).tolist()",
    "grid": "4   $array.tolist()",
    "effect_array": "1   IT.fill($cell) or $int",
    "effect_vector": "1   IT.fill($cell) or $int",
}

SHOWN = {
    **dict.fromkeys(("array", "vector", "run", "mask"), "1   tuple(IT.flatten().tolist())"),
    "number": "1   int(IT), int(IT * 50)",
}

TRACES = dict.fromkeys(("array", "vector", "run", "mask"), "1   int(IT.sum())")

STATEMENTS = {
    "declaration": "50  #array = $array\n12  #vector = $vector\n4   #run = $run\n4   #mask = $mask\n4   #number = $number",
    "statement": """
30  #array = $fresh_array
14  #vector = $fresh_vector
10  #run = $fresh_run
8   #mask = $fresh_mask
12  #number = $fresh_number
14  @int = $fresh_int % 101
8   #bool = $fresh_bool
5   #vector = @array[`$axis :,$axis`]
    $change!
4   #array = `@array @array.T @array[::-1] @array.copy()`
    $change!
2   @array = $array
1   @number `+= *= -=` $number
""",
    "compound": "4   for %vector in $array:\n        $loop!\n3   for %number in `$vector $run $array.flat`:\n        $loop!",
    "change_array": """
6   IT[$axis, $axis] `= = += *=` `$cell $number`
3   IT[`$axis :,$axis`] `= = += -=` `$cell $vector`
1   IT[$index:, :$index] = $cell
2   IT[$mask] `= +=` $cell
2   IT[:] `= += ^=` $array
1   IT[[0, $axis], [$axis, 2]] `= +=` $cell
1   IT[[$axis, 1]] = `$cell $vector`
1   IT[0], IT[-1] = IT[-1], IT[0]
""",
    "change_vector": "3   IT[$axis] `= +=` `$cell $number`\n1   IT[1:] = IT[:-1]\n1   IT `+= *=` $vector",
}
