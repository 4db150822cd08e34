"""A list that is only tested may stop at its first item, but nothing may show that it did."""

from tests.compiler.agreeing import compiles

ROW = (5, 6, 7)


class Board:
    def __init__(self, a, b):
        self.cells, self.asked, self.seen = [a, b, 0, a - b], 0, set()

    def free(self):
        return [n for n in range(4) if self.cells[n] > 0]

    def counted(self):
        found = []
        for n in range(4):
            self.asked += 1
            if self.cells[n] > 0:
                found.append(n)
        return found

    def tried(self):
        found = []
        for n in range(4):
            self.cells[n] += 1
            if self.cells[n] > 1:
                found.append(n)
            self.cells[n] -= 1
        return found

    def noted(self):
        return [n for n in range(4) if not self.seen.add(n) and self.cells[n] > 0]

    def kept(self):
        found = []
        for n in self.free():
            found.append(n)
        self.last = len(found)
        return found

    def shared(self):
        found = self.store = []
        for n in self.free():
            found.append(n)
        return found

    def passed_on(self):
        return self.counted()

    def either(self):
        return self.free() or self.counted()

    def joined(self):
        return [n for n in range(2) if self.cells[n] > 0] + [self.cells.pop()]


@compiles
def test_each_form_of_the_test(a, b):
    board = Board(a, b)
    return (
        not board.free(),
        len(board.free()) == 0,
        board.free() != [],
        len(board.free()) > 0,
        1 if board.free() else 2,
        bool(board.free()),
    )


@compiles
def test_the_value_of_and_and_or_is_the_whole_list(a, b):
    board = Board(a, b)
    if (found := board.free()) and len(board.free() or [1]) > 1:
        return tuple(found)
    return (len(a and board.free() or [0] * 9),)  # noqa: RUF021


@compiles
def test_a_counter_is_counted_to_the_end(a, b):
    board = Board(a, b)
    return not board.counted(), not board.passed_on(), not board.either(), board.asked


@compiles
def test_a_move_that_is_tried_is_taken_back(a, b):
    board = Board(a, b)
    return not board.tried(), tuple(board.cells)


@compiles
def test_a_set_is_filled_to_the_end(a, b):
    board = Board(a, b)
    return not board.noted(), len(board.seen)


@compiles
def test_what_follows_the_loop_is_done(a, b):
    board = Board(a, b)
    return (
        not board.kept(),
        board.last,
        not board.shared(),
        len(board.store),
        not board.joined(),
        len(board.cells),
    )


@compiles
def test_a_nonlocal_is_counted_to_the_end(a, b):
    count = 0

    def is_good(n):
        nonlocal count
        count += 1
        return n > a

    def good():
        return [n for n in range(4) if is_good(n)]

    return not good(), count


@compiles
def test_a_generator_that_is_given_runs_to_its_end(a, b):
    log = []

    def source():
        for n in range(4):
            log.append(n)
            yield n

    def good(values):
        return [n for n in values if n > a]

    return not good(source()), len(log)


@compiles
def test_a_dict_and_a_deep_list_are_changed_to_the_end(a, b):
    def good(table, rows):
        found = []
        for n in range(3):
            table[n] = a
            if n > b:
                found.append(n)
        return found

    def other(pair):
        return [pair[0][n].pop() for n in range(2) if n > b]

    table, rows = {}, [[1, 2], [3, 4]]
    return not good(table, rows), len(table), not other((rows, 1)), len(rows[1])


def later(a):
    return [ROW[n] for n in range(a)]


@compiles
def test_an_error_after_the_first_item_is_still_caught(a, b):
    try:
        return 1 if later(a) else 0
    except IndexError:
        return 2


def shrunk(a, b):
    found = []
    for n in range(a):
        found.append(n)
    if b > 1 and found:
        found.pop()
    return found


def renewed(a, b):
    found = []
    for n in range(a):
        found.append(n)
        if n == b:
            found = []
    return found


def dropped(a, b):
    found = []
    for n in range(a):
        found.append(n)
    if len(found) > b:
        return []
    return found


def filtered(a, b):
    found = []
    for n in range(a):
        found.append(n)
    return [n for n in found if n > b]


def emptied(a, b):
    found = []
    for n in range(a):
        found.append(n)
    return found or [found.clear()][: b > 1]


def popped_on_return(a, b):
    found = []
    for n in range(a):
        found.append(n)
    return (found and found.clear()) or found


@compiles
def test_a_list_that_may_shrink_is_finished(a, b):
    return (
        not shrunk(a, b),
        not renewed(a, b),
        not dropped(a, b),
        not filtered(a, b),
        not emptied(a, b),
    )


@compiles
def test_a_list_that_its_return_empties_is_finished(a, b):
    return not popped_on_return(a, b)


def nothing_added(a, b):
    found = []
    found.extend(range(a))
    found += [n for n in range(b) if n > 2]
    return found


def as_a_tuple(a):
    found = []
    for n in range(a):
        found.append(n)
    return tuple(found)


def or_none(a, b):
    if b > 2:
        return None
    return [n for n in range(a) if n]


@compiles
def test_only_a_list_equals_the_empty_list(a, b):
    return (
        not nothing_added(a, b),
        as_a_tuple(a) == [],
        or_none(a, b) == [],
        not or_none(a, b),
        len(or_none(a, b - 1)) == 0,
    )


def lazily(a):
    found = []
    for n in range(a):
        found.append(n)
    return map(abs, found)


@compiles
def test_a_map_is_true_even_if_empty(a, b):
    return not lazily(a)


def sorted(values):
    return [n for n in values if n > 1]


def shadowed(a):
    found = []
    for n in range(a):
        found.append(n)
    return sorted(found)


@compiles
def test_a_function_of_ones_own_is_not_taken_for_a_built_in(a, b):
    return not shadowed(a)


class Dealer:
    def shuffle(self, cards):
        cards.clear()


def dealt(a, dealer):
    found = []
    for n in range(a):
        found.append(n)
    dealer.shuffle(found)
    return found


@compiles
def test_a_method_of_ones_own_is_not_taken_for_shuffle(a, b):
    return not dealt(a, Dealer())


def falsy(a):
    return [0 for _ in range(a)]


def walrus(a):
    return [n for n in range(a) if n] + falsy(a - 3)


@compiles
def test_an_item_that_is_false_counts(a, b):
    while falsy(a) and not walrus(b):
        a -= 1
    return (
        a,
        [n for n in range(3) if falsy(n + b)] == [],
        falsy(b) == [] == falsy(a),
        len(falsy(b)) > 0 < a,
    )


@compiles
def test_a_length_in_a_chain_of_comparisons_is_whole(a, b):
    return len(falsy(a)) != 0 != len(falsy(b)), len(falsy(a)) > 0.0, len(falsy(a)) == False  # noqa: E712


@compiles
def test_a_len_of_ones_own_sees_the_whole_list(a, b):
    def len(values):
        return sum(1 for _ in values) - 2

    return len(falsy(a)) == 0


@compiles
def test_one_call_site_that_is_tested_and_used(a, b):
    def both(f, n):
        return len(f(n)) if f(n) else -1

    return both(falsy, a), both(walrus, b)


class Cached:
    def __init__(self, a):
        self.a, self.memo = a, None

    def moves(self):
        if self.memo is None:
            self.memo = [n for n in range(self.a) if n != 1]
        return self.memo

    def outer(self):
        return self.moves()


@compiles
def test_a_list_that_is_remembered_is_whole(a, b):
    one = Cached(a)
    return not one.outer(), len(one.memo)
