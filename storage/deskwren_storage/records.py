"""The values that the transcript and the entity memory are made of."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum, StrEnum
from typing import NamedTuple

from deskwren_storage.timestamps import UNDATED, stamp


class Role(StrEnum):
    CUSTOMER = "customer"
    AGENT = "agent"


class Kind(StrEnum):
    NAME = "name"
    ORDER = "order"
    EMAIL = "email"
    PHONE = "phone"
    DETAIL = "detail"


class Rank(IntEnum):
    """How good the evidence for a fact is. A value never supersedes one of a higher rank."""

    DOUBTED = 0
    """Proposed by a model beside a current value, or found by a rule and called a mistake by a model."""
    GUESS = 1
    """Taken from a weak cue, such as a sign-off."""
    ANSWER = 2
    """Given with no cue, in answer to a question."""
    STATED = 3


class Mark(StrEnum):
    """How a message came about, where that changes what may be made of it."""

    FORWARDED = "forwarded"
    """Someone else's words, which say nothing of the customer."""
    VOICE = "voice"
    """Transcribed from speech."""
    AUTOMATIC = "automatic"
    """Written by a bot, and so no source for what a reply may state."""


class Position(NamedTuple):
    """Where a message stands in its chat. Positions compare in the chat's order."""

    at: int
    id: int


START = Position(UNDATED, 0)
END = Position(-UNDATED, 0)

NO_LIMIT = 2**31 - 1
"""A `LIMIT` that keeps every row. The engines have no common way to write that."""


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    text: str
    at: datetime | None = None
    """None when nobody knows the time; such messages come first in their chat."""
    id: int = 0
    """0 until the message is stored."""
    source: str | None = None
    """Its id in the channel or file that it came from. A chat stores each source once."""
    marks: frozenset[Mark] = frozenset()
    author: str = ""
    """The name of the member of staff who wrote it, if one did."""

    @property
    def by_customer(self) -> bool:
        """Whether these are the customer's own words."""
        return self.role is Role.CUSTOMER and Mark.FORWARDED not in self.marks

    @property
    def place(self) -> Position:
        return Position(stamp(self.at), self.id)


@dataclass(frozen=True, slots=True)
class Fact:
    kind: Kind
    value: str
    quote: str
    """The customer's own words, from the latest message that states the value."""
    at: datetime | None
    current: bool = True
    note: str = ""
    label: str = ""
    """What a detail is, such as "shoe size". A later detail with the same label supersedes it."""
    by_staff: bool = False
    """Whether staff set it. The quote is then their command."""
