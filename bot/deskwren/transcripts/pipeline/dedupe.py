"""Finding the messages of a file that a chat already has. Each stored message matches at most one."""

import hashlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator

from deskwren.memory.payment_cards import mask_blindly
from deskwren.text.sanitize import storable
from deskwren.transcripts.entries import Conversation
from deskwren_storage.records import START, Message
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store

DIGEST_BYTES = 8


def repeated(new: bytes, stored: Iterable[bytes], distinctive: Container[int]) -> bytearray:
    """A flag for each new message.

    Two exports of a chat overlap in one of two ways: one holds the other, or one's end is the other's
    start. Only such overlaps are repeats.
    A single message counts only if it is `distinctive` or next to a match.
    """
    flags = bytearray(len(new) // DIGEST_BYTES)
    lone: list[tuple[int, int]] = []
    for number, stretch in enumerate(stored):
        for start, stop in _overlaps(new, stretch):
            if all(flags[start:stop]):
                continue
            if stop - start > 1 or start in distinctive or (start == 0 and len(stretch) == DIGEST_BYTES):
                flags[start:stop] = b"\1" * (stop - start)
                if (stop - start) * DIGEST_BYTES == len(stretch):
                    lone = [one for one in lone if one[1] != number]
                    break
            else:
                lone.append((start, number))
    used = set()
    for position, number in [*sorted(lone), *sorted(lone, reverse=True)]:
        if number not in used and not flags[position] and any(flags[max(position - 1, 0) : position + 2]):
            flags[position] = 1
            used.add(number)
    return flags


def _overlaps(new: bytes, stretch: bytes) -> Iterator[tuple[int, int]]:
    count, length = len(new) // DIGEST_BYTES, len(stretch) // DIGEST_BYTES
    if count > 1 and new in stretch:
        yield 0, count
    elif stretch in new:
        for start in _offsets(stretch, new):
            yield start // DIGEST_BYTES, start // DIGEST_BYTES + length
    else:
        yield 0, _shared(stretch, new)
        yield count - _shared(new, stretch), count


def _shared(first: bytes, second: bytes) -> int:
    """How many messages both end the first and begin the second."""
    for start in _offsets(second[:DIGEST_BYTES], first):
        if second.startswith(memoryview(first)[start:]):
            return (len(first) - start) // DIGEST_BYTES
    return 0


def _offsets(part: bytes, whole: bytes) -> Iterator[int]:
    start = whole.find(part) if part else -1
    while start >= 0:
        yield start
        start = whole.find(part, start + DIGEST_BYTES)


_SECOND = 1_000_000
_MINUTE = 60 * _SECOND
_HOUR = 60 * _MINUTE
# A live message is timed when its turn stores it, by a clock that may be a little behind.
_LIVE_EARLIER, _LIVE_LATER = _MINUTE, 15 * _MINUTE
_DISTINCTIVE_CHARACTERS = 20
_IMPORTED = "import:"

_PAGE = 500

Stored = Iterable[tuple[Message, int | None]]


def stored_messages(store: Store | Slices, chat: str) -> Stored:
    """Oldest first, each with the part of an import that brought it. No transaction outlasts a page."""
    after = START
    while True:
        with store.reading() as tx:
            page = tx.messages.with_parts(chat, after, _PAGE)
        yield from page
        if len(page) < _PAGE:
            return
        after = page[-1][0].place


def source_of(conversation: Conversation, message_id: str, at: int) -> str:
    # An id is unique only within its conversation, and one chat can hold several.
    scope = hashlib.sha256(f"{storable(conversation.key)} {at}".encode()).hexdigest()[:12]
    return f"{_IMPORTED}{conversation.system}:{message_id[:200]}@{scope}"


def _identity(message: Message) -> str | None:
    source = message.source or ""
    return source.rpartition("@")[0] if source.startswith(_IMPORTED) else None


def _digest(message: Message) -> bytes:
    """Formats differ in their white space, and what is masked depends on the orders loaded at the time."""
    words = "".join(mask_blindly(message.text).split())
    return hashlib.blake2b(f"{message.role} {words}".encode(), digest_size=DIGEST_BYTES).digest()


class Deduplicator:
    """Its working lists are in a scratch database, so that a chat of any length fits."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.edited = 0
        """How many repeats had another text than the stored message with their id."""
        db.execute("CREATE TABLE known (digest, at, identity, part)")
        db.execute("CREATE INDEX by_text ON known (digest, at)")
        db.execute("CREATE INDEX by_identity ON known (identity, at) WHERE identity IS NOT NULL")

    def find_repeats(self, new: Callable[[], Iterable[Message]], stored: Stored) -> bytearray:
        """A flag for each new message. Matches by id come first, then by time, then by sequence."""
        stretches = self._index(stored)
        flags, digests, distinctive, undated = bytearray(), bytearray(), set(), 0
        for position, message in enumerate(new()):
            digests += _digest(message)
            flags.append(message.at is not None and self._same_id(message))
            if message.at is None:
                undated += 1
                if len(message.text) >= _DISTINCTIVE_CHARACTERS:
                    distinctive.add(position)
        for matches in (self._same_time, self._near_time):
            if 0 in flags[undated:]:
                for position, message in enumerate(new()):
                    if message.at and not flags[position]:
                        flags[position] = matches(message)
        # Where either side has no times, only the sequence can tell.
        compared = bytes(digests[: undated * DIGEST_BYTES] or digests)
        candidates = (bytes(stretch) for (_, dated), stretch in stretches.items() if undated or not dated)
        for position, flag in enumerate(repeated(compared, candidates, distinctive)):
            flags[position] |= flag
        return flags

    def unmatched_parts(self) -> set[int]:
        """The parts with a dated message that the last comparison did not find in the file."""
        return {part for (part,) in self._db.execute("SELECT DISTINCT part FROM known WHERE part NOT NULL")}

    def _index(self, stored: Stored) -> dict[tuple[int | None, bool], bytearray]:
        stretches: defaultdict[tuple[int | None, bool], bytearray] = defaultdict(bytearray)
        self._db.execute("DELETE FROM known")
        for message, part in stored:
            digest = _digest(message)
            stretches[part, message.at is not None] += digest
            if message.at:
                row = (digest, message.place.at, _identity(message), part)
                self._db.execute("INSERT INTO known VALUES (?, ?, ?, ?)", row)
        return stretches

    def _same_id(self, message: Message) -> bool:
        identity, at = _identity(message), message.place.at
        # Telegram's HTML gives the winter offset all year.
        found = identity and self._take(
            "identity = ? AND at IN (?, ?, ?)", identity, at - _HOUR, at, at + _HOUR
        )
        if found and found != _digest(message):
            self.edited += 1
        return bool(found)

    def _same_time(self, message: Message) -> bool:
        return self._same_text(message, message.place.at, message.place.at)

    def _near_time(self, message: Message) -> bool:
        at = message.place.at
        # One format keeps seconds or less, where another stops at the minute.
        for unit in (_SECOND, _MINUTE):
            start = at - at % unit
            if self._same_text(message, start, start + unit - 1 if start == at else start):
                return True
        if self._same_text(message, at - _LIVE_EARLIER, at + _LIVE_LATER, "AND part IS NULL"):
            return True
        # The same words an hour apart to the second are a repeat, unless the times have no seconds.
        return at % _MINUTE != 0 and any(self._same_text(message, to, to) for to in (at - _HOUR, at + _HOUR))

    def _same_text(self, message: Message, earliest: int, latest: int, condition: str = "") -> bool:
        # Two ids of one system are two messages, however alike.
        identity = _identity(message)
        system = identity[: identity.index(":", len(_IMPORTED)) + 1] if identity else ""
        found = self._take(
            f"digest = ? AND at BETWEEN ? AND ? {condition}"
            " AND (? = '' OR instr(coalesce(identity, ''), ?) != 1)",
            *(_digest(message), earliest, latest, system, system),
        )
        return found is not None

    def _take(self, condition: str, *values: object) -> bytes | None:
        row = self._db.execute(
            f"SELECT rowid, digest FROM known WHERE {condition} ORDER BY at LIMIT 1", values
        ).fetchone()
        if row is None:
            return None
        self._db.execute("DELETE FROM known WHERE rowid = ?", row[:1])
        return bytes(row[1])
