"""Gets a game's kernels from the compiler, keeps them, and says why where there is none."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from outplay.compiler.compilation import BuildSpec, Code, Compilation
from outplay.compiler.errors import Outgrown, Place, Unsupported
from outplay.compiler.runtime.build import Root
from outplay.compiler.types.kinds import classes_of
from outplay.game import MAX_MARGIN, Position
from outplay.game.classes import is_users_file
from outplay.game.payoffs import Form
from outplay.game.rules import form_of
from outplay.search import bindings, comparison, evaluation
from outplay.search.kernels import KernelSpec, KeyShape
from outplay.search.margins import Margins
from outplay.search.native import NativeKernel
from outplay.search.primitives import COMMON
from outplay.search.table import TableLayout

_log = logging.getLogger("outplay")

_Kept = TypeVar("_Kept")
_MOST_KEPT = 32
"""Of games, and of each game's kernels."""


@dataclass
class _Slot:
    spec: KernelSpec
    """Kept, so that the ids of its policies are not used again."""
    compilation: Compilation = field(default_factory=Compilation)
    request: BuildSpec | None = None
    kernel: NativeKernel | None = None


class _CompiledGame:
    def __init__(self, position: Position) -> None:
        self.game: Any = type(position)
        self.form = form_of(position)
        self.request = BuildSpec(
            bindings.questions_of(position),
            COMMON,
            partial(comparison.trial, ()),
            partial(_log.info, "Compiling the rules of %s…", self.game.__name__),
            bindings.OPTIONAL,
        )
        self.compilation = Compilation()
        self.rules: Code | None = None
        self.keys = KeyShape(0, None, Margins(0), 1)
        self.slots: dict[Any, _Slot] = {}
        self.said: set[str] = set()

    def slot_key(self, spec: KernelSpec, room: int) -> tuple[Any, ...]:
        # A policy need not be hashable.
        layout = spec.kernel.layout(self.keys, room)
        return layout, spec.kernel, spec.threads, tuple(map(id, spec.policies))

    def ready(self, spec: KernelSpec, position: Position, room: int) -> NativeKernel | None:
        slot = self.slots.get(self.slot_key(spec, room))
        kernel = slot.kernel if slot else None
        usable = kernel and kernel.misfit is None and kernel.code.is_current()
        return kernel if kernel and usable and kernel.pack(position) is not None else None

    def kernel(self, spec: KernelSpec, position: Position, room: int) -> NativeKernel:
        rules = self._rules_for(position)
        key = self.slot_key(spec, room)
        slot = _recent(self.slots, key, lambda: _Slot(spec))
        if slot.request is None or slot.request.base is not rules:
            slot.request = self._request(spec, rules, key[0])
        code = slot.compilation.code_for(slot.request, position)
        if slot.kernel is None or slot.kernel.code is not code:
            slot.kernel = NativeKernel(spec, code, key[0], self.keys)
            code.library  # noqa: B018  Linking is part of compiling, not of the first search.
        return slot.kernel

    def _rules_for(self, position: Position) -> Code:
        """The rules, fit for this position and for any that a search could not admit."""
        positions = [position]
        for slot in self.slots.values():
            if slot.kernel and slot.kernel.misfit is not None:
                positions.append(slot.kernel.misfit)
                slot.kernel.misfit = None
        while True:
            for one in positions:
                rules = self.compilation.code_for(self.request, one)
            if all(map(rules.build.holds, positions[:-1])):
                break
        if rules is not self.rules:
            self.rules, self.keys = rules, _keys_of(rules, self.form)
        return rules

    def _request(self, spec: KernelSpec, rules: Code, layout: TableLayout) -> BuildSpec:
        kernel, own = spec.kernel, {}
        storage = {**COMMON, **kernel.storage(layout)}
        if kernel.evaluates:
            own["evaluate"] = evaluation.evaluation_of(spec.policies, self.game, self.form.seats)
            storage |= evaluation.storage_of(spec.policies)
        questions = {**rules.functions, **own}
        if not isinstance(rules.build.roots.get("some_moves"), Root):
            questions.pop("some_moves", None)
        game = bindings.game_of(questions, self.keys.margins, self.keys.move_words)
        own["entry"] = kernel.build(game, layout.table(spec.threads), spec.threads)
        announce = partial(
            _log.info, "Compiling the %s for %s…", kernel.purpose, self.game.__name__
        )
        trial = partial(comparison.trial, spec.policies)
        return BuildSpec(own, storage, trial, announce, threads=spec.threads, base=rules)

    def explain(self, error: Unsupported) -> None:
        place: Place | str | None = error.place
        if not error.place or not is_users_file(error.place.file):
            code = getattr(self.game.play, "__code__", None)
            place = Place(code.co_filename, code.co_firstlineno) if code else self.game.__name__
        message = (
            f"{place}: {error.complaint()}, so this game runs in Python, far slower. {error.remedy}"
        )
        if message not in self.said:
            self.said.add(message)
            _log.warning("%s", message)


def _recent(kept: dict[Any, _Kept], key: Any, make: Callable[[], _Kept]) -> _Kept:
    """The entry, made if need be. The one that was used longest ago makes room."""
    entry = kept[key] = kept.pop(key) if key in kept else make()
    if len(kept) > _MOST_KEPT:
        del kept[next(iter(kept))]
    return entry


def _keys_of(rules: Code, form: Form) -> KeyShape:
    build = rules.build
    result, key = build.roots["result"], build.roots.get("key")
    assert isinstance(result, Root)
    low, high = result.range or (0, 0)
    whole = not any(issubclass(cls, float) for cls in classes_of(result.result))
    margins = Margins.of(form, min(MAX_MARGIN, max(1, -low, high)) if whole else None)
    position_words, move_words = (size // 8 for size in build.sizes)
    return KeyShape(
        position_words, key.range if isinstance(key, Root) else None, margins, move_words
    )


_games: dict[tuple[type, Form], _CompiledGame] = {}
_lock = threading.RLock()


def ready_kernel(spec: KernelSpec, position: Position, room: int) -> NativeKernel | None:
    """The compiled kernel, if it is at hand. This never waits, even while another is compiled."""
    game = _games.get((spec.game, spec.form))
    return game.ready(spec, position, room) if game else None


def native_kernel(spec: KernelSpec, position: Position, room: int) -> NativeKernel | None:
    """The compiled kernel, fit for this position, for a table of that many bytes, and for Python's
    constants as they now are. None if Python must run it."""
    if kernel := ready_kernel(spec, position, room):
        return kernel
    with _lock:
        game = _recent(_games, (spec.game, spec.form), lambda: _CompiledGame(position))
        while True:
            try:
                return game.kernel(spec, position, room)
            except Outgrown:
                continue
            except Unsupported as error:
                game.explain(error)
                return None
