"""The compiler's work, counted in steps, grows with the source and stops at its budget."""

import itertools
import logging

import pytest

from outplay import Engine
from outplay.compiler.emit import builder, calls, generators, program
from tests.compiler.probing import answers, define, in_python
from tests.compiler.test_building import game_text

INPUTS = list(itertools.product(range(-2, 4), repeat=2))


@pytest.fixture
def cost(monkeypatch, tmp_path):
    """Checks a program against Python, and gives the compiler's steps and its lines of code."""
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    build, costs = builder.build, []

    def counted(program, *rest):
        made, text = build(program, *rest)
        costs.append((program.steps, text.count("\n")))
        return made, text

    monkeypatch.setattr(builder, "build", counted)

    def cost(source):
        function = define(source)["f"]
        assert answers(function, INPUTS) == [in_python(function, *pair) for pair in INPUTS]
        return costs[-1]

    return cost


@pytest.mark.parametrize(
    "source",
    [
        "T = frozenset(f'{{n * 7:b}}' for n in range({}))\n"
        "def f(a, b): return '1' * a + '0' * b in T",
        "T = {{n * n * 1009: n % 7 for n in range({})}}\ndef f(a, b): return T.get(a * 1009, -1)",
        "T = {{(f'{{n:b}}', n % 3): n for n in range({})}}\n"
        "def f(a, b): return T.get(('1' * a, b), -1)",
        "T = [n % 7 for n in range({})]\ndef f(a, b): return sum(t == a for t in T) + T[b]",
    ],
)
def test_a_constant_table_costs_no_code(cost, source):
    small, large = (cost(source.format(size)) for size in (300, 3000))
    assert large[0] < 1.2 * small[0] and large[1] < 1.2 * small[1]


def nested(depth, indent=""):
    levels = ["def h0(x, seen): seen.append(x % 5); return x * 7 % 101"] + [
        f"def h{n + 1}(x, seen): return (h{n}(x, seen) + h{n}(x + {n}, seen)) % 103"
        for n in range(depth)
    ]
    call = f"    seen = []\n    return h{depth}(a, seen), sum(seen)\n"
    helpers = "".join(f"{indent}{line}\n" for line in levels)
    return f"def f(a, b):\n{helpers}{call}" if indent else f"{helpers}def f(a, b):\n{call}"


@pytest.mark.parametrize("indent", ["", "    "], ids=["in the module", "in the function"])
def test_helpers_that_each_call_the_last_twice_do_not_double_the_code(cost, indent):
    (few_steps, few_lines), (steps, lines) = (cost(nested(depth, indent)) for depth in (6, 12))
    assert steps < 8 * few_steps and lines < 4 * few_lines


def test_generators_that_each_run_the_last_twice_do_not_double_the_code(cost):
    source = "def g0(x): yield x % 7\n" + "".join(
        f"def g{n + 1}(x):\n    yield from g{n}(x)\n    yield from g{n}(x + {n})\n"
        for n in range(12)
    )
    assert cost(source + "def f(a, b): return sum(v * b for v in g12(a))")[1] < 10_000


def test_helpers_of_constants_do_not_double_the_work(cost):
    source = "def h0(x): return x + 1\n" + "".join(
        f"def h{n + 1}(x): return (h{n}(x) + h{n}(x + 1)) % 7\n" for n in range(15)
    )
    assert cost(source + "def f(a, b): return a + h15(3)")[0] < 100_000


def yielding(count):
    steps = "".join(f"    if (a + {n}) % 3: yield a * {n} + b\n" for n in range(count))
    body = "".join(f"        total = (total * {n + 3} + v // {n + 2}) % 1009\n" for n in range(20))
    return (
        f"def g(a, b):\n{steps}def f(a, b):\n    total = 0\n    for v in g(a, b):\n{body}"
        "        if total % 11 == 0: break\n    return total"
    )


def test_a_generators_consumer_is_not_copied_for_each_yield(cost):
    assert cost(yielding(20))[1] < 2.5 * cost(yielding(2))[1]


def test_a_shared_consumer_leaves_the_generator_its_own_values(cost, monkeypatch):
    monkeypatch.setattr(generators, "_MOST_COPIED", 0)
    cost("""
def f(a, b):
    total, log = 0, []
    def g():
        yield a
        before = total
        for i in range(b):
            yield i * before
            if i == a:
                yield before + total
        log.append(before)
    for v in g():
        total += v + 1
        if total > 20:
            break
        last = v
    return total, sum(log), last
""")


def test_a_real_function_follows_a_list_that_its_caller_widens(cost, monkeypatch):
    monkeypatch.setattr(calls, "_HUGE", 0)
    cost("""
def row(n):
    return [i for i in range(n)]
def grow(rows, n):
    rows.append(row(n))
    return len(rows)
def f(a, b):
    rows, first = [], row(2)
    for n in range(3):
        grow(rows, a + n)
    first.append(2**70)
    rows[b % 3].append(-a * 1000)
    return sum(map(sum, rows)), sum(first), sum(row(3))
""")


def test_permutations_cost_little_code(cost):
    source = "import itertools\ndef f(a, b):\n"
    source += "    return sum(p[0] == a for p in itertools.permutations(range(7)))"
    assert cost(source)[1] < 2000


@pytest.mark.parametrize(
    ("module", "limit"), [(program, "MOST_STEPS"), (builder, "MOST_INSTRUCTIONS")]
)
def test_past_its_budget_the_compiler_gives_up_and_remembers(
    module, limit, monkeypatch, tmp_path, caplog
):
    monkeypatch.setenv("OUTPLAY_CACHE", str(tmp_path))
    monkeypatch.setattr(module, limit, 100)
    for compiles in (True, False):
        caplog.clear()
        engine = Engine(backend="native")
        with caplog.at_level(logging.INFO, "outplay"):
            assert engine.solve(define(game_text(), name="<the same>")["Sticks"]()).plies == 11
        assert engine.statistics.backend == "python"
        assert "budget" in caplog.messages[-1]
        assert any("Compiling" in message for message in caplog.messages) == compiles
