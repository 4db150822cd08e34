"""In a build for profiling, code writes down which function it is in, for a sampler to read."""

from collections.abc import Iterator
from contextlib import contextmanager

from outplay.compiler.emit.emitter import Emitter, Frame
from outplay.compiler.errors import Place
from outplay.compiler.primitives import mark_of
from outplay.compiler.runtime.build import Site
from outplay.compiler.runtime.context import ASKED, RUNNING

_SLIGHT = 40
"""A helper of fewer instructions counts towards its caller, as marks would outweigh it."""


def _number(em: Emitter, frame: Frame | None) -> int:
    """That of the function whose work a frame does. A lambda or a comprehension has no number."""
    while frame and frame.in_prelude:
        frame = frame.caller
    if frame is None or mark_of(frame.closure.function) == "kernel":
        return 0
    scope = frame.scope
    while scope.parent and scope.node.name.startswith("<"):
        scope = scope.parent
    place = Place(scope.function.__code__.co_filename, scope.node.lineno)
    assert em.program.sites is not None
    return em.program.sites.setdefault(Site(scope.node.name, place), len(em.program.sites) + 1)


def _write(em: Emitter, word: int, frame: Frame | None) -> None:
    em.do(f"store volatile i32 {_number(em, frame)}, ptr {em.offset('%context', word)}")
    em.marks += 1


def here(em: Emitter) -> None:
    """Mark the current function, to which control has come from another."""
    if em.program.sites is not None:
        _write(em, RUNNING, em.frame)


@contextmanager
def call(em: Emitter) -> Iterator[None]:
    """Around the body of the function whose frame has just been entered."""
    frame = em.frame
    if em.program.sites is None or (frame.in_prelude and not frame.consume) or frame.trusted:
        yield
        return
    is_boundary = mark_of(frame.closure.function) == "boundary"
    is_helper = not (frame.caller and mark_of(frame.caller.closure.function) == "boundary")
    if is_boundary:
        _write(em, ASKED, frame)
    _write(em, RUNNING, frame)
    lines, before = em.block.lines, (em.marks, em.repeats)
    mark, size = lines[-1], em.size
    yield
    if is_boundary:
        _write(em, ASKED, None)
    elif is_helper and em.size < size + _SLIGHT and before == (em.marks, em.repeats):
        lines.remove(mark)
        em.marks -= 1
    elif frame.caller:
        _write(em, RUNNING, frame.caller)
