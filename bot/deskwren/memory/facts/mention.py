"""What a rule finds in one message."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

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


def key_of(kind: Kind, value: str) -> str:
    """The form in which two spellings of one value are equal."""
    folded = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    if kind is Kind.PHONE:
        return _national_digits(folded) or folded
    return folded.lstrip("#").replace(" ", "") if kind is Kind.ORDER else folded


def _national_digits(phone: str) -> str:
    """A phone with no country code or trunk prefix. It need not be valid anywhere."""
    typed = re.sub(r"[^0-9]", "", phone)
    digits = typed.lstrip("0")
    if "+" in phone or typed.startswith("00") or len(digits) > 11:
        # No country code is the start of another, so at most one length fits.
        for length in (1, 2, 3):
            if int(digits[:length] or 0) in COUNTRY_CODE_TO_REGION_CODE:
                digits = digits[length:].lstrip("0")
                break
    # North America and Russia put 1, 7 or 8 before ten digits.
    return digits[1:] if len(digits) == 11 and digits[0] in "178" else digits
