"""Every public name, flag and route of each release is still there, and is used as it was."""

import json
from pathlib import Path

import pytest

for library in ("easyAI", "pyspiel", "pettingzoo"):
    pytest.importorskip(library)

import outplay  # noqa: E402
from tests.compatibility import surface  # noqa: E402


@pytest.fixture(
    params=sorted(Path(__file__).parent.glob("*/surface.json")), ids=lambda p: p.parent.name
)
def released(request):
    return json.loads(request.param.read_text())


def breaks_in_a_call(old, new):
    """A parameter may gain a default, and one with a default may be added after the others."""
    for place, (name, kind, default) in enumerate(old):
        now = next((one for one in new if one[:2] == [name, kind]), None)
        if now is None or (kind.startswith("POSITIONAL") and new.index(now) != place):
            yield f"{name} has gone or moved"
        elif default not in (None, now[2]):
            yield f"{name} has another default"
    known = [name for name, _, _ in old]
    for name, kind, default in new:
        if name not in known and default is None and not kind.startswith("VAR"):
            yield f"{name} is now required"


def breaks_in(path, old, new):
    if "parameters" in old:
        yield from (
            f"{path}: {one}" for one in breaks_in_a_call(old["parameters"], new["parameters"])
        )
    yield from (f"{path} is no {base}" for base in old.get("bases", ()) if base not in new["bases"])
    for name, member in old.get("members", {}).items():
        if name in new["members"]:
            yield from breaks_in(f"{path}.{name}", member, new["members"][name])
        else:
            yield f"{path}.{name} has gone"


def test_every_name_is_imported_and_called_as_it_was(released):
    names = released["names"]
    now = {path: surface.described(surface.resolve(path)) for path in names}
    assert [one for path in names for one in breaks_in(path, names[path], now[path])] == []
    assert set(released["match"]) <= set(dir(outplay.new_match()))


@pytest.mark.parametrize(
    "changed",
    [
        lambda b, a, c=1: 0,
        lambda a, b: 0,
        lambda a, b, c=2: 0,
        lambda a, b, *, c=1: 0,
        lambda a, b, c=1, *, d: 0,
    ],
)
def test_a_changed_signature_is_noticed(changed):
    old = surface.parameters(lambda a, b, c=1: 0)
    assert list(breaks_in_a_call(old, surface.parameters(changed)))
    assert not list(breaks_in_a_call(old, surface.parameters(lambda a, b=0, c=1, d=2: 0)))


def test_every_command_takes_the_same_flags_with_the_same_defaults(released):
    now = surface.commands()
    for command, flags in released["commands"].items():
        assert {flag: now[command].get(flag) for flag in flags} == flags, command
        assert not [
            flag for flag, (*_, needed) in now[command].items() if needed and flag not in flags
        ]


def test_every_route_takes_and_gives_all_that_it_did(released):
    now = json.loads(json.dumps(surface.web()))
    for route, old in released["routes"].items():
        new = now["routes"][route]
        assert {*new.get("parameters", ())} >= {*old.get("parameters", ())}, route
        assert new | {"parameters": None} == old | {"parameters": None}, route
    for name, fields in released["schemas"].items():
        for field, schema in fields.items():
            assert is_as_wide(now["schemas"][name].get(field), schema), (name, field)


def is_as_wide(new, old):
    """A field may take more kinds of value, for games that the release could not play."""
    if not (isinstance(new, dict) and isinstance(old, dict)):
        return new == old or (new, old) == ("number", "integer")
    if "enum" in new and "enum" in old:
        return {*new["enum"]} >= {*old["enum"]}
    if "prefixItems" in old and "items" in new:  # A pair has become a list by seat.
        return all(is_as_wide(new["items"], one) for one in old["prefixItems"])
    if "anyOf" in new and "anyOf" in old:
        kept = all(any(is_as_wide(one, kind) for one in new["anyOf"]) for kind in old["anyOf"])
        return kept and {**new, "anyOf": None} == {**old, "anyOf": None}
    return new.keys() == old.keys() and all(is_as_wide(new[key], old[key]) for key in old)
