"""Messages on one stream, and the exchange of actions and heartbeats once both are seated."""

import asyncio
from contextlib import suppress
from typing import TypeVar

from outplay.peer import messages
from outplay.peer.messages import MAX_LINE, Ack, Action, Bye, Message, PeerError, Refusal, Refused
from outplay.peer.session import Session, Snapshot
from outplay.peer.transport import LinkLost, Stream

BEAT_SECONDS = 1.0
SILENCE_SECONDS = 8.0
"""A link that brings no whole message for this long is dead. iroh would take 30 s to say so."""
PARTING_SECONDS = 4.0

_Expected = TypeVar("_Expected", bound=Message)


class TurnedAway(PeerError):
    """The other side refused what we sent."""


class Link:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self._unread = b""

    async def send(self, *sent: Message) -> None:
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                await self.stream.write(b"".join(map(messages.encode, sent)))
        except TimeoutError:
            raise LinkLost from None

    async def receive(self, seconds: float | None = None) -> Message:
        """The next message. After any failure the link must be dropped."""
        try:
            async with asyncio.timeout(seconds or SILENCE_SECONDS):
                while b"\n" not in self._unread and len(self._unread) <= MAX_LINE:
                    self._unread += await self.stream.read(MAX_LINE)
        except TimeoutError:
            raise LinkLost from None
        line, newline, self._unread = self._unread.partition(b"\n")
        message = messages.decode(line + newline)
        if isinstance(message, Refusal):
            raise TurnedAway(f"The other side refused: {message.detail} ({message.reason})")
        return message

    async def expect(self, kind: type[_Expected], seconds: float | None = None) -> _Expected:
        message = await self.receive(seconds)
        if not isinstance(message, kind):
            raise _out_of_place(message)
        return message

    async def refuse(self, refusal: Refused) -> None:
        await self.part(Refusal(refusal.reason, refusal.detail[:300]))

    async def part(self, last: Message) -> None:
        """Say a last word, and leave the hanging up to its reader: closing would lose it."""
        with suppress(LinkLost, TimeoutError):
            async with asyncio.timeout(PARTING_SECONDS):
                await self.send(last)
                await self.stream.closed()
        self.stream.close()


def _out_of_place(message: Message) -> Refused:
    return Refused("out-of-order", f'"{messages.NAMES[type(message)]}" was not expected here.')


async def converse(link: Link, session: Session, sent: int, leaving: asyncio.Event) -> None:
    """Keep both sides up to date until one leaves. The friend has our first `sent` actions."""
    loop, changed = asyncio.get_running_loop(), asyncio.Event()

    def wake(_now: Snapshot, _message: str) -> None:
        loop.call_soon_threadsafe(changed.set)

    async def speak() -> None:
        nonlocal sent
        while True:
            changed.clear()
            last = leaving.is_set()
            actions, seen = session.outgoing(sent)
            await link.send(*actions, Ack(seen))
            sent += len(actions)
            if last:
                return await link.part(Bye())
            _report(link, session)
            with suppress(TimeoutError):
                async with asyncio.timeout(BEAT_SECONDS):
                    await changed.wait()

    async def listen() -> None:
        while not isinstance(message := await link.receive(), Bye):
            if leaving.is_set():
                continue
            if isinstance(message, Action):
                session.receive(message)
            elif isinstance(message, Ack):
                session.confirm(message.seen)
            else:
                raise _out_of_place(message)
        session.end(f"{session.now.friend_name} has left.")

    _report(link, session)
    session.watch(wake)
    tasks = [asyncio.create_task(listen()), asyncio.create_task(speak())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        session.unwatch(wake)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    try:
        next(task for task in tasks if task in done).result()
    except TurnedAway as error:
        if str(error).endswith("(game-over)"):
            session.turned_away()
        raise


def _report(link: Link, session: Session) -> None:
    status = "Connected through a relay." if link.stream.relayed else "Connected directly."
    session.report(connected=True, status=status)
