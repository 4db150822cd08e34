"""One game for a program to follow: events out as JSON objects, and words in, one a line."""

import queue
import threading
from collections.abc import Callable, Iterator
from typing import Any

from outplay import notation, rules
from outplay.errors import InvalidInput, OutplayError
from outplay.peer import terms
from outplay.peer.session import Session, Snapshot
from outplay.players import HUMAN

Event = dict[str, Any]


def follow(session: Session, read_line: Callable[[], str]) -> Iterator[Event]:
    """What happens until the game is over or the session ends.

    A human's seat takes a line whenever it has to move or answer, and only then, so a script can
    be written ahead. `read_line` gives "" at the end of the input.
    """
    inbox: queue.SimpleQueue[tuple[Snapshot, str] | str] = queue.SimpleQueue()

    def watcher(now: Snapshot, message: str) -> None:
        inbox.put((now, message))

    human = session.saved.seating.player == HUMAN
    shown: Snapshot | None = None
    line: str | None = None
    reading = False
    session.watch(watcher)
    try:
        while True:
            news = inbox.get()
            if isinstance(news, str):
                line, reading = news, False
            else:
                now, message = news
                if now.friend:
                    yield from _changes(session, shown, now)
                    shown = now
                if message:
                    yield {"event": "notice", "text": message}
                if now.ended or now.result:
                    return
            if not (human and shown and inbox.empty() and _needs_a_word(shown)):
                continue
            if line is None:
                if not reading:
                    threading.Thread(target=lambda: inbox.put(read_line()), daemon=True).start()
                reading = True
                continue
            if not line:
                raise InvalidInput("The input ended before the game did.")
            if line.strip().lower() == "quit":
                return
            try:
                _obey(session, line)
            except OutplayError as error:
                yield {"event": "error", "text": str(error)}
            line = None
            session.tell("")
    finally:
        session.unwatch(watcher)


def _needs_a_word(now: Snapshot) -> bool:
    return not now.asking and (now.my_turn or now.request is not None)


def _obey(session: Session, line: str) -> None:
    word = line.strip("\ufeff \t\r\n").lower()
    if word in ("yes", "no"):
        session.answer(word == "yes")
    elif word == "undo":
        session.take_back()
    elif word == "resign":
        session.resign()
    elif word:
        session.play(line)


def _changes(session: Session, before: Snapshot | None, now: Snapshot) -> Iterator[Event]:
    if before is None:
        assert now.friend
        yield {
            "event": "start",
            "game": terms.title(session.saved.terms),
            "seat": now.seat,
            "friend": now.friend.name,
            "history": notation.line_texts(now.positions[0], now.history),
        }
    if now.connected != (before is not None and before.connected) and not now.ended:
        yield {"event": "connected" if now.connected else "disconnected"}
    if before is None:
        kept = len(now.history)
    else:
        pairs = zip(before.history, now.history, strict=False)
        differing = (ply for ply, (old, new) in enumerate(pairs) if old != new)
        kept = next(differing, min(len(before.history), len(now.history)))
        if kept < len(before.history):
            yield {"event": "undone", "ply": kept}
    for ply in range(kept, len(now.history)):
        text = notation.move_text(now.positions[ply], now.history[ply])
        seat = rules.turn_of(now.positions[ply])
        yield {"event": "move", "ply": ply + 1, "seat": seat, "move": text}
    if now.request and not now.asking and not (before and before.request and not before.asking):
        yield {"event": "request", "for": now.request}


def summary(now: Snapshot) -> Event:
    """The last line. `result` is the first player's margin, or None if the game is still on."""
    return {
        "event": "end",
        "moves": notation.line_texts(now.positions[0], now.history),
        "result": now.result and now.result.margin,
        "reason": now.result and now.result.reason,
        "delivered": now.delivered,
    }
