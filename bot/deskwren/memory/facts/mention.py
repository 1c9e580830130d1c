"""What a rule finds in one message."""

import unicodedata
from dataclasses import dataclass

from deskwren_storage.records import Kind


@dataclass(frozen=True, slots=True)
class Mention:
    kind: Kind
    value: str
    quote: str
    """The customer's own words around the value: an exact slice of the message."""


def key_of(kind: Kind, value: str) -> str:
    """The form in which two spellings of one value are equal."""
    folded = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return folded.lstrip("#").replace(" ", "") if kind is Kind.ORDER else folded
