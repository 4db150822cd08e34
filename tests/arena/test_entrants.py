import pytest

from outplay.arena.entrants import read_entrants
from outplay.errors import InvalidInput

USUAL = {"nodes": 500}


def read(text):
    return read_entrants([text, "easy"], USUAL)[0]


@pytest.mark.parametrize(
    ("text", "name", "kind", "spec", "limits"),
    [
        (" Hard ", "Hard", "level", "hard", USUAL),
        ("aim:70/20/10", "aim:70/20/10", "level", "aim:70/20/10", USUAL),
        ("best@nodes=1e3", "best@nodes=1e3", "level", "best", {"nodes": 1000}),
        (
            "my bot = best @ Depth=2, seconds=.5",
            "my bot",
            "level",
            "best",
            {"depth": 2, "seconds": 0.5},
        ),
        ("old/bots.py:greedy", "old/bots.py:greedy", "function", "old/bots.py:greedy", USUAL),
        ("g=pack.bots:greedy", "g", "function", "pack.bots:greedy", USUAL),
        (r"g=C:\bots.py:greedy", "g", "function", r"C:\bots.py:greedy", USUAL),
        (
            "gtp:run me@box --level=3",
            "gtp:run me@box --level=3",
            "outside",
            "gtp:run me@box --level=3",
            USUAL,
        ),
        ("r=gtp:rhino -l 3@seconds=2", "r", "outside", "gtp:rhino -l 3", {"seconds": 2}),
        ("a\x1b[2Jb=easy", "a?[2Jb", "level", "easy", USUAL),
    ],
)
def test_a_player_is_read_as_it_is_typed(text, name, kind, spec, limits):
    entrant = read(text)
    assert (entrant.name, entrant.kind, entrant.spec, entrant.limits) == (name, kind, spec, limits)


def test_a_bare_policy_is_in_the_file_named_last():
    entrant = read("policies:own, a.py:one=2,two, b.py:three=-0.5@depth=3")
    assert entrant.policies == (("own", 1), ("a.py:one", 2), ("a.py:two", 1), ("b.py:three", -0.5))
    assert entrant.limits == {"depth": 3}


def test_equal_players_get_different_names():
    entrants = read_entrants(["best", "best", "best (2)=easy"], USUAL)
    assert [entrant.name for entrant in entrants] == ["best", "best (2)", "best (2) (2)"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("bets", "Did you mean best"),
        ("", "Unknown player"),
        ("human", "for computers"),
        ("bots.py", "bots.py:my_function"),
        ("policies:", "names no function"),
        ("policies:centre", "names no function"),
        ("policies:a.py:f=lots", "A weight is a number"),
        ("policies:a.py:f=nan", "A weight is a number"),
        ("hard@depth=3", "takes no limit"),
        ("bots.py:f@nodes=3", "takes no limit"),
        ("best@speed=3", "is not a limit"),
        ("best@nodes=many", "is not a limit"),
        ("best@nodes=0", "nodes must be"),
        ("best@depth=1.5", "depth must be"),
        ("gtp:rhino@nodes=5", "only @seconds="),
    ],
)
def test_a_bad_player_is_refused_with_the_cause(text, words):
    with pytest.raises(InvalidInput, match=words):
        read(text)


@pytest.mark.parametrize("count", [1, 33])
def test_an_arena_has_two_to_thirty_two_players(count):
    with pytest.raises(InvalidInput, match="2 to 32"):
        read_entrants(["easy"] * count, USUAL)
