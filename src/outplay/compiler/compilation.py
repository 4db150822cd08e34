"""The way in: code for some functions, fit for a position and for Python's constants as they are.

A game's rules are compiled once. A kernel is then compiled with the rules as its *base*.
"""

import enum
import sys
import typing
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from outplay.compiler import primitives, subset
from outplay.compiler.errors import (
    REPORT,
    Crash,
    Disagreement,
    Needed,
    Outgrown,
    OverBudget,
    SourceLost,
    Unsupported,
)
from outplay.compiler.runtime import entries, machine
from outplay.compiler.runtime.build import Build, Fault, Root
from outplay.compiler.runtime.calling import Context, Faulted
from outplay.compiler.runtime.entries import Entry
from outplay.compiler.samples import Samples
from outplay.compiler.source.world import World
from outplay.compiler.types.baggage import is_attribute_site
from outplay.compiler.types.flat import Ref
from outplay.compiler.types.kinds import (
    FIELDS,
    MOVES,
    Fixed,
    Symbol,
    classes_of,
    inner_types,
    is_scalar,
)
from outplay.errors import printable
from outplay.game import Position, Unsigned
from outplay.game.classes import Sort, attributes_of, sort_of
from outplay.game.tokens import TOKENS, find_tokens

_MOST_REBUILDS = 10
_CHANGED = "constants", "a constant that keeps changing", "Keep it in the position's fields."

Functions = Mapping[str, Callable[..., Any]]


class BuildSpec(NamedTuple):
    functions: Functions
    """The roots, each after any that it calls."""
    storage: primitives.Storage
    """A kernel's begins with its base's."""
    trial: Callable[["Code", Sequence[Position]], float]
    """Compares new code with Python on some positions, and gives the seconds that one can take."""
    announce: Callable[[], None]
    optional: Collection[str] = ()
    """Roots that may fail to compile. A kernel that calls one then fails."""
    threads: bool = False
    base: "Code | None" = None
    profiled: bool = False
    """Whether the code keeps saying which of the game's functions it is in."""

    @property
    def all_functions(self) -> Functions:
        return {**(self.base.functions if self.base else {}), **self.functions}


class Code:
    """A build that can be run, until it is retired."""

    def __init__(self, compilation: "Compilation", request: BuildSpec, entry: Entry) -> None:
        assert isinstance(entry.held, Build)
        self.compilation, self.entry, self.build = compilation, entry, entry.held
        self.base, self.storage = request.base, request.storage
        self.functions = request.all_functions
        self.retired = False

    def is_current(self) -> bool:
        usable = not self.retired and self.entry.world.unchanged()
        return usable and (self.base is None or self.base.is_current())

    @cached_property
    def library(self) -> machine.Library:
        library = machine.Library(code.build.code for code in (self.base, self) if code)
        # LLVM serves one thread at a time, so a search that asked it would wait for any compile.
        for name, root in self.build.roots.items():
            if isinstance(root, Root):
                library.function(f"export.{name}")
        return library

    def context(self) -> Context:
        return Context(self.build, self.library, self.storage)

    def owner_of(self, root: str) -> "Code":
        return self.base if self.base and root in self.base.functions else self

    def recover(self, faulted: Faulted, work: primitives.Work) -> NoReturn:
        """Make the call that faulted in Python, which raises if the game's own code is at fault.

        If it does not, the compiler learns from it, and `Outgrown` is raised.
        """
        if faulted.fault.kind == "error" and not self.is_current():
            # Python now has other constants, so its answer shows nothing about this code.
            faulted.fault = Fault("guess", faulted.fault.place, *_CHANGED)
        function = self.functions[faulted.root]
        given = {primitives.Work: work, primitives.Packed: primitives.pack(faulted.position)}
        hints = [hint for name, hint in function.__annotations__.items() if name != "return"]
        if primitives.PackedMove in hints:
            given[primitives.PackedMove] = primitives.pack(self.build.move_from(faulted.argument))
        word = int.from_bytes(faulted.argument[:8], sys.byteorder, signed=True)
        # Past a failed guess, Python may come to an attribute that the position has been without.
        lacking = self.build.unread and faulted.fault.kind == "guess"
        try:
            function(*(given.get(hint, word) for hint in hints))
        except Exception as error:
            if not lacking or isinstance(error, Outgrown):
                raise
        owner = self.owner_of(faulted.root)
        if not owner.retired:
            owner.compilation.learn(owner, faulted)
        raise Outgrown


class Compilation:
    """The builds for one request in turn, as its guesses fail and its constants change."""

    def __init__(self) -> None:
        self.samples: Samples | None = None
        self.outgrown: Counter[Any] = Counter()
        self._found: Counter[Any] = Counter()
        """The attributes that a build has found to be needed, for the next to start with."""
        self._code: Code | None = None
        self._refusal: tuple[Unsupported, World] | None = None
        self._constants: dict[int, Any] = {}
        # What has gone wrong so far names the next build in the cache. So a process that does
        # what another did meets the same builds in the same order, and repeats it node for node.
        self._history: list[Any] = []

    def code_for(self, request: BuildSpec, position: Position) -> Code:
        """Raises `Unsupported` if Python must run it."""
        if self._refusal and self._refusal[1].is_much_the_same():
            raise self._refusal[0].with_traceback(None)
        self._refusal, sampled = None, False
        if request.base is None and self.samples is None:
            self.samples = Samples(position)
        while True:
            code, compiled = self._code, False
            if not (code and code.base is request.base and code.is_current()):
                code, compiled = self._next_code(request, position)
            if code.build.holds(position):
                return code
            assert self.samples
            if compiled and sampled:
                cause = "a position with a field of this type"
                error = Unsupported(cause, "Keep each attribute to a few types.")
                self.refuse(code, error)
                raise error
            if not sampled:
                self.samples.add_games_from(position)
            code.retired, sampled = True, True
            self._history.append("misfit")

    def learn(self, code: Code, faulted: Faulted) -> None:
        fault = faulted.fault
        if fault.kind == "error":
            cause = "compiled, this line raises an error that Python does not"
            self.refuse(code, Disagreement(cause, REPORT.capitalize(), fault.place))
        elif fault.detail is None or self.outgrown.total() >= _MOST_REBUILDS:
            self.refuse(code, Unsupported(fault.cause, fault.remedy, fault.place))
        else:
            self.widen(code, fault.detail)
            if self.samples and fault.detail in (FIELDS, MOVES):
                self.samples.add_children_of(faulted.position)

    def widen(self, code: Code, site: Any) -> None:
        code.retired = True
        self.outgrown[site] += 1
        self._history.append(site)

    def refuse(self, code: Code, error: Unsupported, for_good: bool = False) -> None:
        """Leave this to Python from now on, and `for_good` in later runs too."""
        code.retired, self._refusal = True, (error, code.entry.world)
        if for_good:
            entries.replace(code.entry, error)

    def _next_code(self, request: BuildSpec, position: Position) -> tuple[Code, bool]:
        """The code, and whether it had to be compiled."""
        base = request.base
        game: Any = type(position)
        self._constants |= {id(one): one for one in _constants_in(position, base)}
        roots = [*request.functions.values(), game.play, *self._constants.values()]
        asked = request.storage, request.threads, sorted(request.optional), list(request.functions)
        key = repr(
            (
                asked,
                request.profiled,
                self._history,
                base and base.entry.digest,
                _declared_widths(game),
            )
        )
        cacheable = base is None or base.entry.name is not None
        entry = entries.find(key, roots) if cacheable else None
        if compiled := entry is None:
            history = list(self._history)
            entry = self._compile(request, roots)
            self._history = history  # What the trial taught is part of this build.
            if cacheable and _will_recur(entry.held, base):
                entry = entries.keep(key, roots, entry.held, entry.world)
        assert entry
        if isinstance(entry.held, Unsupported):
            self._refusal = entry.held, entry.world
            raise entry.held
        self._code = Code(self, request, entry)
        return self._code, compiled

    def _compile(self, request: BuildSpec, roots: list[Any]) -> Entry:
        """Build and try out, until no guess fails on the samples."""
        base = request.base
        samples = base.compilation.samples if base else self.samples
        assert samples
        request.announce()
        while True:
            samples.gather()
            world = World(roots)
            try:
                build = self._build(request, world, samples)
            except Unsupported as error:
                return Entry(error.with_traceback(None), world, None)
            except Needed as needed:
                assert base
                base.compilation.widen(base, needed.args[0])
                raise Outgrown from None
            positions = [position for position in samples.positions if build.holds(position)]
            try:
                seconds = request.trial(Code(self, request, Entry(build, world, None)), positions)
                return Entry(build._replace(trial_seconds=seconds), world, None)
            except Outgrown:
                if base and base.retired:
                    raise
                if self._refusal:
                    return Entry(self._refusal[0], world, None)

    def _build(self, request: BuildSpec, world: World, samples: Samples) -> Build:
        # Imported only here, so that a start from the cache loads none of the front end.
        from outplay.compiler.emit import builder
        from outplay.compiler.emit.program import Program

        base, functions = request.base, request.all_functions
        outgrown = (self.outgrown | self._found) + (
            base.compilation.outgrown if base else Counter()
        )
        try:
            below = base.build if base else None
            program = Program(world, outgrown, request.storage, request.threads, below, functions)
            program.sites = {} if request.profiled else None
            build, text = builder.build(program, request.optional, None if base else samples)
            self._found = Counter(site for site in outgrown if is_attribute_site(site) and not base)
            return build._replace(code=machine.assemble(text))
        except (Unsupported, Needed):
            raise
        except Exception as error:
            cause = f"the compiler failed ({type(error).__name__}: {printable(str(error), 200)})"
            raise Crash(cause, REPORT.capitalize()) from error


def _will_recur(held: Build | Unsupported, base: Code | None) -> bool:
    """Whether another run that makes the same reads would come to the same.

    Most refusals of the rules may be due to samples, made by code that was never read.
    """
    if isinstance(held, Build):
        return not any(isinstance(root, SourceLost) for root in held.roots.values())
    if isinstance(held, SourceLost | Crash):
        return False
    return base is not None or isinstance(held, OverBudget | Disagreement)


def _constants_in(position: Any, base: Code | None) -> list[Any]:
    """The classes and objects that compiled code can meet without naming them."""
    if base:
        kinds = [*inner_types(base.build.position), *inner_types(base.build.move)]
        kinds = [kind for kind in kinds if getattr(kind, "cls", None) is not Ref]
        known = [one for kind in kinds if isinstance(kind, Symbol) for one in kind.values]
        known += [cls for kind in kinds for cls in sorted(classes_of(kind), key=repr)]
        known += [kind.value for kind in kinds if isinstance(kind, Fixed)]
        return [one for one in known if type(one) not in subset.ATOMS]
    game: Any = type(position)
    find_tokens(game)
    found: list[Any] = []
    pending, met = [position], set[int]()
    for value in pending:
        sort = sort_of(value)
        if type(value) in subset.ATOMS or id(value) in met:
            continue
        met.add(id(value))
        if id(value) in TOKENS or (
            sort is Sort.ATOM and not isinstance(value, enum.Enum) and not is_scalar(type(value))
        ):
            found.append(value)
            continue
        found += [type(value)] * (sort not in (Sort.SHARED, Sort.OTHER))
        if sort in (Sort.OBJECT, Sort.FROZEN):
            pending += attributes_of(value).values()
        elif sort is Sort.METHOD:
            pending += [value.__func__, value.__self__]
        elif sort in (Sort.TUPLE, Sort.FROZENSET, Sort.LIST, Sort.SET, Sort.DICT):
            pending += [*value, *(value.values() if sort is Sort.DICT else ())]
    return found


def _declared_widths(game: type) -> list[Any]:
    with suppress(Exception):
        hints = typing.get_type_hints(game, include_extras=True)
        return [
            (name, mark.bits)
            for name, hint in hints.items()
            for mark in getattr(hint, "__metadata__", ())
            if isinstance(mark, Unsigned)
        ]
    return []
