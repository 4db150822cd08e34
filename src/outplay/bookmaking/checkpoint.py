"""A graph that is being built, on disk, so that an interrupted run goes on where it was.

Compiled code leaves its own bytes, which serve only code with the same layout. A run that has had
to widen a field does so again at the same point, and is then able to take them up.
"""

import json
import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Any

from outplay.bookmaking.order import Order
from outplay.compiler.primitives import pack, unpack
from outplay.engine.stand_ins import is_interpreted
from outplay.errors import InvalidInput
from outplay.files.archive import Archive, Format
from outplay.files.reading import short_name
from outplay.notation.positions import exact_text, from_exact_text
from outplay.search.retrograde import Graph
from outplay.search.retrograde.driver import Stage

_log = logging.getLogger("outplay")

FORMAT = Format("book checkpoint", 1, 2**30, "outplay book")

_PIECE = 2**25
_TEXTS_A_PIECE = 10_000


class Checkpoint:
    def __init__(self, order: Order, layout: Any) -> None:
        """`layout` is None in Python."""
        self._order, self.path = order, order.beside("checkpoint")
        self._layout = json.loads(json.dumps(layout))
        self._texts: list[str] = []
        self._unused = 0
        """The positions in one that this run cannot take up yet, and must not replace."""

    def save(self, graph: Graph) -> None:
        if graph.count >= self._unused and not is_interpreted(self._order.root):
            header = {"rules": self._order.subject, "layout": self._layout, "count": graph.count}
            header |= {"stage": asdict(graph.stage), "state": list(graph.state)}
            FORMAT.write(self.path, header, self._members(graph), pack=self._layout is None)

    def _members(self, graph: Graph) -> Iterator[tuple[str, bytes | memoryview]]:
        for name, used in graph.contents().items():
            for at in range(0, len(used), _PIECE):
                yield f"{name} {at}", used[at : at + _PIECE]
        if self._layout is None:
            positions, texts = graph.arrays["positions"], self._texts
            texts += (exact_text(unpack(positions[n])) for n in range(len(texts), graph.count))
            for at in range(0, len(texts), _TEXTS_A_PIECE):
                yield f"texts {at}", "\n".join(texts[at : at + _TEXTS_A_PIECE]).encode()

    def restore(self, graph: Graph) -> bool:
        """Into a new graph. After False it may have been changed, so it is of no more use."""
        if not self.path.exists():
            return False
        try:
            with closing(FORMAT.open(self.path)) as archive, FORMAT.checking(self.path):
                header = archive.header
                if header["rules"] != self._order.subject:
                    raise InvalidInput(f"{short_name(self.path)} was made for other rules.")
                self._unused = header["count"]
                stage = Stage(**header["stage"])
                if header["layout"] != self._layout or not graph.resume(stage, header["state"]):
                    return False
                self._fill(graph, archive)
        except InvalidInput as error:
            _log.warning("%s The book is begun anew.", str(error).partition(" Copy it")[0])
            self.path.unlink()
            self._texts, self._unused = [], 0
            return False
        self._unused = 0
        _log.info("Resuming from %s.", short_name(self.path))
        return True

    def _fill(self, graph: Graph, archive: Archive) -> None:
        for name, used in graph.contents().items():
            for at in range(0, len(used), _PIECE):
                used[at : at + _PIECE] = archive.read(f"{name} {at}")
        for at in range(0, graph.count, _TEXTS_A_PIECE) if self._layout is None else ():
            self._texts += archive.read(f"texts {at}").decode().split("\n")
        for number, text in enumerate(self._texts):
            graph.arrays["positions"][number] = pack(from_exact_text(self._order.root, text))
