"""Describes the public surface of whichever outplay is imported.

At a release, freeze it with `python tests/compatibility/surface.py > .../COMMIT/surface.json`.
"""

import dataclasses
import importlib
import inspect
import itertools
import json
import re
import typing

import typer

import outplay
from outplay import cli
from outplay.web import addresses, api, server

MODULES = ["outplay", "outplay.hooks", "outplay.records", "outplay.protocols"] + [
    f"outplay.adapters.{name}" for name in ("easyai", "openspiel", "pettingzoo")
]
OTHERS = ["outplay.notebook.svg_of", "outplay.loading.GameSpec", "outplay.game.Move"] + [
    f"outplay.game.U{bits}" for bits in (64, 128, 256)
]


def resolve(path):
    module, _, name = path.rpartition(".")
    return getattr(importlib.import_module(module), name)


def parameters(function):
    """Each as its name, its kind, and its default if it has one."""
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def described(thing):
    if inspect.isfunction(thing):
        return {"parameters": parameters(thing)}
    if not inspect.isclass(thing):
        return {}
    members = {
        name: described(getattr(thing, name))
        for name in vars(thing)
        if name in ("__init__", "__call__", "__enter__") or not name.startswith("_")
    }
    if dataclasses.is_dataclass(thing):
        members |= {field.name: {} for field in dataclasses.fields(thing) if field.name[0] != "_"}
    return {"members": members, "bases": [base.__name__ for base in thing.__mro__[1:]]}


def names():
    """Each under the path that the manual shows, and under that of the module that defines it."""
    paths = [f"{m}.{name}" for m in MODULES for name in importlib.import_module(m).__all__]
    found = {path: resolve(path) for path in paths + OTHERS}
    for thing in list(found.values()):
        if inspect.isclass(thing) or inspect.isfunction(thing):
            found[f"{thing.__module__}.{thing.__name__}"] = thing
    return {path: described(thing) for path, thing in sorted(found.items())}


def commands():
    found = {}
    for name in cli.COMMANDS:
        command = importlib.import_module(f"outplay.cli.{name}").command
        app, places = typer.Typer(add_completion=False), itertools.count()
        app.command()(command)
        kinds = typing.get_type_hints(command)
        found[name] = {
            one.opts[0] if one.opts[0].startswith("-") else f"argument {next(places)}": [
                re.findall(r"\b(bool|float|int|list|str|Path)\b", str(kinds[one.name])),
                repr(one.default),
                one.required,
            ]
            for one in typer.main.get_command(app).params
        }
    return found


class _NoLobby:
    limits = None


def web():
    app = server.make_app(_NoLobby(), site := addresses.Site("127.0.0.1", 0))._app
    openapi = app.openapi()
    routes = {
        f"{method} {path}": {
            "parameters": sorted(one["name"] for one in route.get("parameters", ())),
            "body": route.get("requestBody"),
            "answers": {code: one.get("content") for code, one in route["responses"].items()},
        }
        for path, methods in openapi["paths"].items()
        for method, route in methods.items()
    }
    others = [*app.routes, *api.watching_routes(None, site).routes]
    routes |= {route.path: {} for route in others if hasattr(route, "path")}
    schemas = {
        name: {key: _bare(part) for key, part in schema.get("properties", {}).items()}
        for name, schema in openapi["components"]["schemas"].items()
    }
    return {"routes": routes, "schemas": schemas}


def _bare(schema):
    return {key: part for key, part in schema.items() if key not in ("title", "description")}


if __name__ == "__main__":
    attributes = sorted(name for name in dir(outplay.new_match()) if name[0] != "_")
    surface = {"names": names(), "match": attributes, "commands": commands(), **web()}
    lines = (
        f'"{part}": '
        + (
            "{\n"
            + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in held.items())
            + "\n}"
            if isinstance(held, dict)
            else json.dumps(held)
        )
        for part, held in surface.items()
    )
    print("{\n" + ",\n".join(lines) + "\n}")
