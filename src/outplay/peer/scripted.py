"""One game for a program to follow: events out as JSON objects, and words in, one a line."""

import queue
from collections.abc import Iterator
from typing import Any

from outplay import notation
from outplay.errors import InvalidInput, OutplayError
from outplay.files.stdin import read_line_later
from outplay.game import rules
from outplay.match.players import HUMAN
from outplay.match.scoresheet import moves_in_common
from outplay.match.words import request_words
from outplay.peer import terms
from outplay.peer.session import Session, Snapshot

Event = dict[str, Any]


def follow(session: Session) -> Iterator[Event]:
    """What happens until the game is over or the session ends.

    A human's seat takes a line whenever it has to move or answer, and only then, so a script can
    be written ahead.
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
                if now.ended or now.sheet.result:
                    return
            due = shown and not shown.asking and (shown.my_turn or shown.asked)
            if not (human and due and inbox.empty()):
                continue
            if line is None:
                if not reading:
                    read_line_later(lambda typed: inbox.put("" if typed is None else typed + "\n"))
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


def _obey(session: Session, line: str) -> None:
    word = line.strip("\ufeff \t\r\n").lower()
    if word in ("yes", "no"):
        session.answer(word == "yes")
    elif word == "undo":
        session.take_back()
    elif word == "resign":
        session.resign()
    elif word:
        session.play(notation.as_notation(line))


def _changes(session: Session, before: Snapshot | None, now: Snapshot) -> Iterator[Event]:
    if before is None:
        assert now.friend
        yield {
            "event": "start",
            "game": terms.title(session.saved.terms),
            "seat": now.seat,
            "friend": now.friend.name,
            "history": notation.line_texts(now.sheet.positions[0], now.sheet.history),
        }
    if now.connected != (before is not None and before.connected) and not now.ended:
        yield {"event": "connected" if now.connected else "disconnected"}
    sheet, old = now.sheet, (before or now).sheet
    kept = moves_in_common(old, sheet)
    if kept < len(old.history):
        yield {"event": "undone", "ply": kept}
    for ply in range(kept, len(now.sheet.history)):
        text = notation.move_text(now.sheet.positions[ply], now.sheet.history[ply])
        seat = rules.turn_of(now.sheet.positions[ply])
        yield {"event": "move", "ply": ply + 1, "seat": seat, "move": text}
    if (asked := now.asked) and not (before and before.asked):
        kind = "takeback" if asked.kind == "undo" else asked.kind
        text = request_words(asked, now.by_seat("", now.friend_name))
        yield {"event": "request", "for": kind, "text": text}


def summary(now: Snapshot) -> Event:
    """The last line. `result` is the first player's margin, or None if the game is still on."""
    return {
        "event": "end",
        "moves": notation.line_texts(now.sheet.positions[0], now.sheet.history),
        "result": now.sheet.result and now.sheet.result.margin,
        "reason": now.sheet.result and now.sheet.result.reason,
        "delivered": now.delivered,
    }
