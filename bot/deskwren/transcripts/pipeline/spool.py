"""A file read to its end into a temporary database, so that a broken one stores nothing."""

import re
import sqlite3
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from deskwren.memory.facts.rules import LOOKBACK
from deskwren.memory.payment_cards import mask_cards, may_hold_card
from deskwren.memory.payment_cards.candidates import find_candidates
from deskwren.text.sanitize import storable
from deskwren.transcripts.entries import Conversation, ExportedMemory, FileEntry, FileMessage, LeftOut
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.timestamps import UNDATED, stamp


@dataclass(slots=True)
class CardMask:
    """Masks cards in a conversation's texts, given in order. A number left unmasked once stays so."""

    order_pattern: re.Pattern[str] | None
    is_loaded_order: Callable[[str], bool]
    _not_cards: set[str] = field(default_factory=set)

    def text(self, text: str, earlier: Sequence[Message] = ()) -> str:
        text = mask_cards(text, earlier=earlier, order_pattern=self.order_pattern, is_order=self._is_order)
        self._not_cards.update(number.digits for number in find_candidates(text) if not number.doubtful)
        return text

    def exported(self, exported: ExportedMemory) -> ExportedMemory:
        return replace(
            exported,
            summary=self.text(exported.summary),
            model_facts=[
                replace(fact, value=self.text(fact.value), remark=self.text(fact.remark))
                for fact in exported.model_facts
            ],
            staff_facts=[one for one in exported.staff_facts if self.text(one.fact.value) == one.fact.value],
            removed=[removal for removal in exported.removed if self.text(removal.key) == removal.key],
        )

    def _is_order(self, number: str) -> bool:
        return number in self._not_cards or self.is_loaded_order(number)


class Speaker(NamedTuple):
    name: str
    id: str
    role: Role | None
    author: str = ""


class SpooledMessage(NamedTuple):
    conversation: int
    speaker: Speaker
    text: str
    at: int
    id: str | None
    marks: frozenset[Mark]


def _side(speaker: Speaker, answering: Speaker) -> Role:
    """Roles are not known yet, so the writer of the number counts as the customer, and others as staff."""
    return speaker.role or (Role.CUSTOMER if speaker == answering else Role.AGENT)


class Spool:
    """Conversations are known by number, in the order of their first entries."""

    def __init__(
        self, db: sqlite3.Connection, entries: Iterable[FileEntry], new_mask: Callable[[], CardMask]
    ) -> None:
        self._db = db
        self._numbers: dict[str, int] = {}
        self._speakers: dict[Speaker, int] = {}
        self.conversations: dict[int, Conversation] = {}
        self.sizes: Counter[int] = Counter()
        """How many messages each conversation has, for those that have any."""
        self.left_out: Counter[str] = Counter()
        self.exported: defaultdict[int, list[ExportedMemory]] = defaultdict(list)
        self._withheld: defaultdict[int, dict[int, str]] = defaultdict(dict)
        """By conversation and row, the texts that may hold a card. They are written only once masked."""
        db.execute("CREATE TABLE messages (conversation, speaker, text, at, id, marks)")
        db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?)", self._rows(entries))
        db.execute("CREATE INDEX in_order ON messages (conversation, at, speaker)")
        self._by_number = list(self._speakers)
        for number in self._withheld.keys() | self.exported.keys():
            self._mask(number, new_mask())

    def _rows(self, entries: Iterable[FileEntry]) -> Iterator[tuple[object, ...]]:
        latest: dict[int, int] = {}
        row = 0
        for entry in entries:
            number = self._numbers.setdefault(entry.conversation.key, len(self._numbers))
            self.conversations[number] = entry.conversation
            if isinstance(entry, LeftOut):
                self.left_out[entry.reason] += 1
            elif isinstance(entry, ExportedMemory):
                self.exported[number].append(replace(entry, summary=storable(entry.summary)))
            elif isinstance(entry, FileMessage):
                text = storable(entry.text)
                if entry.conversation.skipped_as or not text.strip():
                    self.left_out[entry.conversation.skipped_as or "no text"] += 1
                    continue
                # A message that lacks a time stays after the one before it.
                at = latest[number] = stamp(entry.at) if entry.at else latest.get(number, UNDATED)
                speaker = Speaker(
                    storable(entry.speaker),
                    storable(entry.speaker_id or ""),
                    entry.role,
                    storable(entry.author),
                )
                self.sizes[number] += 1
                speaker_number = self._speakers.setdefault(speaker, len(self._speakers))
                row += 1
                if may_hold_card(text):
                    self._withheld[number][row], text = text, ""
                yield number, speaker_number, text, at, entry.id and storable(entry.id), " ".join(entry.marks)

    def _mask(self, conversation: int, mask: CardMask) -> None:
        """Masking needs the messages before each text, so it waits until the file is read and sorted."""
        if texts := self._withheld.pop(conversation, None):
            recent: deque[tuple[Speaker, str]] = deque(maxlen=LOOKBACK)
            for row, speaker_number, text in self._db.execute(
                "SELECT rowid, speaker, text FROM messages WHERE conversation = ? ORDER BY at, rowid",
                (conversation,),
            ):
                speaker = self._by_number[speaker_number]
                if row in texts:
                    earlier = [Message(_side(who, speaker), said) for who, said in recent]
                    text = texts[row] = mask.text(texts[row], earlier)
                recent.append((speaker, text))
            masked = ((text, row) for row, text in texts.items())
            self._db.executemany("UPDATE messages SET text = ? WHERE rowid = ?", masked)
        if conversation in self.exported:
            self.exported[conversation] = [mask.exported(one) for one in self.exported[conversation]]

    def speakers(self, conversation: int) -> list[Speaker]:
        """Whoever wrote most comes first."""
        rows = self._db.execute(
            "SELECT speaker FROM messages WHERE conversation = ? GROUP BY 1 ORDER BY count(*) DESC, 1",
            (conversation,),
        )
        return [self._by_number[speaker] for (speaker,) in rows]

    def messages(self, conversations: Sequence[int]) -> Iterator[SpooledMessage]:
        """By time, and within one time as the file has them."""
        numbers = ", ".join(map(str, conversations))
        rows = self._db.execute(
            f"SELECT * FROM messages WHERE conversation IN ({numbers}) ORDER BY at, rowid"
        )
        for number, speaker, text, at, message_id, marks in rows:
            yield SpooledMessage(
                number, self._by_number[speaker], text, at, message_id, frozenset(map(Mark, marks.split()))
            )
