"""What book is wanted, how far it has come, and saving it with all that its proofs rest on."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from outplay.engine.books import file, keys, stamp
from outplay.engine.books.file import Block
from outplay.engine.model import searched
from outplay.game import Position, rules
from outplay.game.moves import digest_of
from outplay.game.origins import last_loaded
from outplay.search.endings import Ending
from outplay.search.margins import RANKED, Margins


@dataclass
class Order:
    start: Position
    path: Path
    memory: int
    threads: int = 1
    plies: int | None = None
    """None for the whole game."""
    follow: int | None = None
    status: Callable[[], str] = str
    """For a person who waits. Any thread may ask."""

    def __post_init__(self) -> None:
        self.root = searched(self.start)
        self.has_hook = rules.hook(self.root, "key") is not None
        self._constants = stamp.constants_of(type(self.root)).digests

    def beside(self, suffix: str) -> Path:
        return self.path.with_name(f"{self.path.name}.{suffix}")

    @cached_property
    def subject(self) -> str:
        """The same in another run only if what this one has proven holds there."""
        digest = stamp.rules_digest(self.start, plain_key if self.has_hook else lambda _: None)
        return digest_of([digest, self._steady_constants()])

    def _steady_constants(self) -> dict[str, str]:
        """One that changes while the rules run is a cache or a counter, and no rule."""
        now = stamp.constants_of(type(self.root)).digests
        return {name: was for name, was in self._constants.items() if now.get(name) == was}

    def save_entries(
        self, entries: Mapping[int, Ending], margins: Margins | None = None, **facts: Any
    ) -> None:
        """By their `plain_key`. Only a duel's margins can be told from its entries."""
        if margins is None or margins.form.is_duel:
            margins = RANKED if any(one.margin % 1 for one in entries.values()) else Margins(0)
        keying = keys.by_hook(min(entries), max(entries)) if self.has_hook else keys.TEXT
        stored = {key % 2 ** keying[3] if key < 0 else key: one for key, one in entries.items()}
        self.save(keying, margins, file.blocks_of(stored, margins), **facts)

    def save(
        self, keying: keys.Keying, margins: Margins, blocks: Iterable[Block], **facts: Any
    ) -> None:
        keyer, loaded = keys.keyer_of(keying), last_loaded(type(self.start))
        header = {
            "game": type(self.start).__name__,
            "parameters": loaded.parameters if loaded else "",
            "rules": stamp.rules_digest(self.start, lambda one: keyer(searched(one))),
            "constants": self._steady_constants(),
            "keys": keying,
            "plies": self.plies,
            "follow": self.follow,
        }
        file.write(self.path, header | facts, margins, blocks)


def plain_key(position: Position) -> int:
    """One that takes no compiled code to make."""
    inner = searched(position)
    return keys.hook_key(inner) if rules.hook(inner, "key") else keys.text_key(inner)
