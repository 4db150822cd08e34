"""A choice between an iterator and another iterable."""

from tests.compiler.agreeing import agrees_or_falls_back, compiles

STEPS = (-1, 1, 3)


@compiles
def test_a_range_or_a_generator(a, b):
    cells = range(4) if a < 0 else (a + step for step in STEPS)
    b += 1
    return tuple(cell for cell in cells if cell != b), b


@compiles
def test_a_loop_that_goes_either_way(a, b):
    total = 0
    for row in reversed(range(4)) if a > 0 else range(4) if a else map(abs, STEPS):
        if row == b:
            break
        total = total * 5 + row
    else:
        total = -total
    return total


@compiles
def test_three_arms_inside_a_loop(a, b):
    found = []
    for n in range(3):
        if n == a:
            cells = filter(lambda step: step > b, STEPS)
        elif n == b:
            continue
        elif n > b:
            cells = [n]
        else:
            cells = reversed(STEPS)
        if not cells:
            break
        found.extend(cells)
        found.append(9)
    return tuple(found)


@compiles
def test_a_choice_inside_another(a, b):
    rows, found = range(2), []
    rows = rows if a > 0 else reversed(rows)
    for row in rows:
        columns = STEPS if b > row else reversed(STEPS)
        found += [row * column for column in columns]
    return tuple(found)


@compiles
def test_an_empty_range_is_false_and_a_generator_true(a, b):
    cells = range(a) if b > 0 else (n for n in range(a))
    return bool(cells)


@agrees_or_falls_back
def test_only_the_iterator_is_used_up(a, b):
    cells = STEPS if a > b else iter(STEPS)
    return sum(cells), sum(cells)


def reach(a, b):
    if a == 4:
        return None
    if a < b:
        return (a + step for step in STEPS)
    return STEPS if a == b else map(abs, range(b, a))


@agrees_or_falls_back
def test_none_is_not_collected(a, b):
    return tuple(reach(a, b))


@compiles
def test_what_a_function_returns_is_collected(a, b):
    a = min(a, 3)
    cells = list(reach(a, b))
    cells.append(len(set(reach(a, 0))))
    return tuple(cells), tuple(sorted(reach(a, b + 1))), tuple(reach(a, -b))


@agrees_or_falls_back
def test_collecting_has_each_effect_once(a, b):
    found = [0]

    def counted():
        if a > b:
            return (found.append(n) or len(found) for n in STEPS)
        return iter(found)

    return tuple(counted()), tuple(found)
