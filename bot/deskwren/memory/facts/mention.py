"""What a rule finds in one message."""

from dataclasses import dataclass
from enum import Enum, auto

from deskwren_storage.records import Kind, Rank


class Stance(Enum):
    STATES = auto()
    CORRECTS = auto()
    """The value takes the place of the latest earlier one of its kind: "sorry, I meant 1043"."""
    DISOWNS = auto()
    """The value is not the customer's. With no value, the latest earlier one of its kind is meant."""


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    value: str
    quote: str
    """The customer's own words around the value: an exact slice of the message."""
    stance: Stance = Stance.STATES
    rank: Rank = Rank.STATED
