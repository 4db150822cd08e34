"""Makes a whole build: the rules, with the types of their positions and moves, or a kernel."""

from collections.abc import Collection
from typing import Any

from outplay.compiler.emit import caching, roots
from outplay.compiler.emit.module import size_of
from outplay.compiler.emit.program import MOST_STEPS, Exhausted, Program, Unit
from outplay.compiler.errors import Needed, OverBudget, Unsupported
from outplay.compiler.primitives import mark_of
from outplay.compiler.runtime import context
from outplay.compiler.runtime.build import Build, Fault, Root
from outplay.compiler.samples import Samples
from outplay.compiler.source.idioms import attributes_read
from outplay.compiler.types import shape
from outplay.compiler.types.baggage import TABLES, has_tables, site_of
from outplay.compiler.types.kinds import FIELDS, MOVES, Record
from outplay.compiler.types.lattice import LISTED, SETS, NoBits
from outplay.game.classes import is_users_file

MOST_INSTRUCTIONS = 100_000
"""The budget for what LLVM is given."""

_INLINED = 2500
"""A root of up to so many instructions is compiled into each kernel that calls it."""

_MOST_RESHAPES, _MOST_PUT_OFF = 30, 12
_CAUGHT = "catching an error from a recursive or a cached function", "Test for the case with if."
_SHORTER = "Keep tables in constants and loop over them, and give long generators a list to fill."


def build(
    program: Program, optional: Collection[str], samples: Samples | None
) -> tuple[Build, str]:
    """The build, without its code, and the text of its module.

    Rules come with samples. A root that is `optional` may fail to compile while the rest does.
    """
    own = [name for name in program.functions if not (program.base and name in program.base.roots)]
    try:
        if samples:
            _compile_rules(program, own, optional, samples)
        else:
            _compile_kernel(program, own)
    except Exhausted as error:
        cause = f"code that takes the compiler over {MOST_STEPS:,} steps, its budget,"
        raise OverBudget(cause, _SHORTER, *error.args) from None
    except RecursionError:
        raise OverBudget("code that is nested so deeply", "Split it into statements.") from None
    return _finish(program, own)


def _compile(program: Program, name: str, optional: bool, unit: Unit) -> None:
    function: Any = program.functions[name]
    try:
        program.roots[name] = roots.compile_root(program, function, unit)
    except Unsupported as error:
        if not optional:
            raise
        program.roots[name] = error


def _compile_kernel(program: Program, names: list[str]) -> None:
    for name in names:
        try:
            _compile(program, name, False, Unit())
        except NoBits:
            program.lattice.outgrown[SETS], program.helpers, program.cells = LISTED, {}, {}
            _compile(program, name, False, Unit())


def _compile_rules(
    program: Program, names: list[str], optional: Collection[str], samples: Samples
) -> None:
    """Compile, and start over with less taken for granted for as long as that may help."""
    outgrown = program.lattice.outgrown
    while True:
        try:
            return _compile_for_samples(program, names, optional, samples)
        except Needed as needed:
            assert not outgrown[needed.args[0]]
            # A function that reads one log, as an undo does, is taken at its word about the rest.
            read = attributes_read(needed.function) if needed.function else ()
            logs = [
                site_of(*key)
                for key, is_list in program.unread.items()
                if is_list and key[1] in read
            ]
            outgrown.update({needed.args[0], *logs})
            program.steps //= 2
        except Unsupported as error:
            line = error.place and error.place[:2]
            if (
                hasattr(program, "position")
                and has_tables(program.position)
                and "outlives" in error.cause
            ):
                outgrown[TABLES] += 1
            elif isinstance(error, NoBits) and not program.lattice.lists_sets:
                outgrown[SETS] = LISTED
            elif line and _can_put_off(program, error) and not samples.runs(*line):
                program.put_off[line] = error
            else:
                raise
        program.helpers, program.cells = {}, {}


def _can_put_off(program: Program, error: Unsupported) -> bool:
    assert error.place
    lasting = type(error) is Unsupported and is_users_file(error.place.file)
    return (
        lasting and error.place[:2] not in program.put_off and len(program.put_off) < _MOST_PUT_OFF
    )


def _compile_for_samples(
    program: Program, names: list[str], optional: Collection[str], samples: Samples
) -> None:
    """Compile for the samples' types, and start over while the rules make anything wider."""
    lattice = program.lattice
    position, move, program.unread, program.keyed = shape.sampled(
        lattice, samples.positions, list(samples.moves.values()), samples.families
    )
    seen = {FIELDS: position, MOVES: move}
    kinds = {site: shape.first_type(kind, samples.roomy) for site, kind in seen.items()}
    for reshapes in range(_MOST_RESHAPES):
        program.take_shape(*kinds.values())
        for name in names:
            unit, refusal = Unit(), None
            try:
                _compile(program, name, name in optional, unit)
            except Unsupported as error:
                refusal = error
            for site, steps, kind, place in unit.parts:
                # The fields of a move are squares and the like.
                small = site == MOVES and isinstance(move, Record)
                try:
                    kinds[site] = shape.widened_at(
                        lattice, kinds[site], steps, kind, seen[site], reshapes > 1, small
                    )
                except Unsupported as error:
                    error.place = place
                    raise
            if list(kinds.values()) != [program.position, program.move]:
                # It may widen them again, and the others would then be compiled in vain.
                names = [name, *(other for other in names if other != name)]
                break
            if refusal:
                raise refusal
        else:
            return
    raise Unsupported("a position whose fields keep changing type", "Keep each to one type.")


def _finish(program: Program, own: list[str]) -> tuple[Build, str]:
    module, base = program.module, program.base
    compiled = {name: root for name in own if isinstance(root := program.roots[name], Root)}
    module.decide()
    exports = [roots.export(program, name, root) for name, root in compiled.items()]

    caches = base.caches if base else 0
    for name, text in module.needed_by(exports).items():
        if not text and name.endswith(f".{caching.TABLE}.at"):
            caches += 1
            module.definitions[name] = f"@{name} = private constant i64 {caches * context.CACHE}"

    shared: dict[str, str] = {}
    for name, root in compiled.items():
        if size_of(module.needed_by([root.symbol]).values()) > _INLINED:
            shared[root.symbol] = module.publish(root.symbol)
        elif mark_of(program.functions[name]) == "boundary":
            text = module.definitions[root.symbol]
            module.definitions[root.symbol] = text.replace(" nounwind", " nounwind alwaysinline", 1)
            shared |= module.needed_by([root.symbol])

    _check_size(program, exports)
    faults = tuple(
        Fault("guess", fault.place, None, *_CAUGHT)
        if fault.kind == "error" and program.catches_across_calls
        else fault
        for fault in program.faults
    )
    made = Build(
        program.position, program.move, program.unread, program.roots, faults, caches, shared
    )
    made = made._replace(sites=tuple(program.sites or ()), keyed=tuple(sorted(program.keyed)))
    return made._replace(shared={}) if base else made, module.text(exports)


def _check_size(program: Program, exports: list[str]) -> None:
    code = [text for text in program.module.needed_by(exports).values() if "\n" in text]
    if size_of(code) > MOST_INSTRUCTIONS:
        cause = f"code of over {MOST_INSTRUCTIONS:,} instructions, the compiler's budget,"
        raise OverBudget(cause, _SHORTER)
