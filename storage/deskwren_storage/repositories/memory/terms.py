"""The search index: which of a chat's messages hold which terms."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from deskwren_storage.engine.database import marks
from deskwren_storage.records import END, Position
from deskwren_storage.repositories.base import Repository, locks_chat


class Posting(NamedTuple):
    place: Position
    occurrences: int
    length: int


class Terms(Repository):
    @locks_chat
    def add(self, chat: str, messages: Iterable[tuple[Position, Mapping[str, int]]]) -> None:
        """Take each message's place, and how often it has each term. Adding one twice changes nothing."""
        self._sql.insert_new(
            "terms",
            ("chat", "term", "at", "message", "occurrences", "length"),
            (
                (chat, term, at, message, occurrences, length)
                for (at, message), counts in messages
                for length in [sum(counts.values())]
                for term, occurrences in counts.items()
            ),
        )

    @locks_chat
    def remove(self, chat: str, messages: Iterable[int]) -> None:
        # By id and not by term, so that no word stays behind if the stemmer has changed since.
        self._sql.run_many("DELETE FROM terms WHERE message = ?", ((message,) for message in messages))

    @locks_chat
    def replace(self, chat: str, messages: Mapping[Position, Mapping[str, int]]) -> None:
        """Write only the messages whose terms differ from those stored. Give a few hundred at most."""
        ids, stored = [place.id for place in messages], defaultdict[int, dict[str, int]](dict)
        found = f"SELECT message, term, occurrences FROM terms WHERE message IN ({marks(ids)})"
        for message, term, occurrences in self._sql.rows(found, *ids):
            stored[message][term] = occurrences
        changed = {place: counts for place, counts in messages.items() if stored[place.id] != counts}
        self.remove(chat, (place.id for place in changed))
        self.add(chat, changed.items())

    @locks_chat
    def postings(self, chat: str, terms: Sequence[str], most: int, before: Position = END) -> list[Posting]:
        """The messages that hold any of the terms, newest first."""
        rows = self._sql.rows(
            f"SELECT at, message, occurrences, length FROM terms WHERE chat = ? AND term IN ({marks(terms)}) "
            "AND (at, message) < (?, ?) ORDER BY at DESC, message DESC LIMIT ?",
            *(chat, *terms, *before, most),
        )
        return [
            Posting(Position(at, message), occurrences, length) for at, message, occurrences, length in rows
        ]

    @locks_chat
    def count(self, chat: str, terms: Sequence[str], most: int) -> int:
        """How many messages hold any of the terms. Counting stops at `most`, which bounds its cost."""
        found = f"SELECT 1 FROM terms WHERE chat = ? AND term IN ({marks(terms)}) LIMIT ?"
        return int(self._sql.value(f"SELECT count(*) FROM ({found}) AS found", chat, *terms, most))
