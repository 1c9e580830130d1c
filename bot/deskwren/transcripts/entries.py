"""What a reader finds in a file: a stream of entries, each of which belongs to a conversation."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum

from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.facts.readings import Reading
from deskwren.memory.facts.staff_facts import StaffFact
from deskwren_storage.records import Mark, Role
from deskwren_storage.repositories.memory.facts import Removal

_CLOCKS_DIFFER_BY = timedelta(minutes=1)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


@dataclass(slots=True)
class Remarks:
    """What a reader has to say about a whole file, for the report."""

    columns: str = ""
    """Which of a table's headers it took for what."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """The operator's settings for what a file does not state."""

    zone: tzinfo = UTC
    date_order: DateOrder | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    """A table's header for any of `columns.NAMEABLE`."""
    remarks: Remarks = field(default_factory=Remarks)
    """The reader fills it in."""


@dataclass(frozen=True, slots=True)
class Conversation:
    key: str
    """Unique within its file."""
    system: str
    """Where it comes from, as the prefix of a chat id: `zendesk`, `whatsapp`, `csv`."""
    chat: str | None = None
    """The whole chat id, when the file says whose it is. One customer's conversations share it."""
    skipped_as: str = ""
    """What it is instead, such as "saved messages". None of it is then stored."""


@dataclass(frozen=True, slots=True)
class FileMessage:
    """A message that a person or a bot wrote into the conversation."""

    conversation: Conversation
    speaker: str
    text: str
    at: datetime | None = None
    """Always with a zone."""
    role: Role | None = None
    """Only when the file says which side wrote it."""
    speaker_id: str | None = None
    id: str | None = None
    """The system's own id for it, the same in every export, and unique within its conversation."""
    marks: frozenset[Mark] = frozenset()
    author: str = ""
    """The member of staff's name, as our own export gives it."""

    @property
    def is_in_the_future(self) -> bool:
        return self.at is not None and self.at > datetime.now(UTC) + _CLOCKS_DIFFER_BY


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Any other entry. It is counted, and never stored."""

    conversation: Conversation
    reason: str
    """A short noun phrase, such as "private note"."""


@dataclass(frozen=True, slots=True)
class Opened:
    """Declares a conversation that may have no other entry."""

    conversation: Conversation


@dataclass(frozen=True, slots=True)
class ExportedMemory:
    """What our own export holds beside the transcript."""

    conversation: Conversation
    summary: str = ""
    summary_covers: int = 0
    """How many of the conversation's first messages the summary stands for."""
    model_facts: Sequence[Proposal] = ()
    removed: Sequence[Removal] = ()
    readings: Sequence[Reading] = ()
    staff_facts: Sequence[StaffFact] = ()


FileEntry = FileMessage | LeftOut | Opened | ExportedMemory
