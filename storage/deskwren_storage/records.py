"""The values that the transcript and the entity memory are made of."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Role(StrEnum):
    CUSTOMER = "customer"
    AGENT = "agent"


class Kind(StrEnum):
    NAME = "name"
    ORDER = "order"
    EMAIL = "email"
    PHONE = "phone"
    DETAIL = "detail"


@dataclass(frozen=True, slots=True)
class Message:
    role: Role
    text: str
    at: datetime | None = None
    """None when nobody knows the time; such messages come first in their chat."""
    id: int = 0
    """0 until the message is stored."""
