"""A pair is an order's number with one email or phone. Only its hash is ever stored."""

import re
import unicodedata
from collections.abc import Iterator
from hashlib import sha256

from deskwren.language.cues import pattern
from deskwren.memory.facts.kinds import key_of
from deskwren.text.phones import digits_of, lost_its_plus
from deskwren_storage.records import Kind

_LONGEST_CELL = 1000
_FEWEST_PHONE_DIGITS = 6
_EMAIL = re.compile(r"(?<![^\s<>,;:\"(/|])[^\s<>,;:\"()/|@]+@[\w.-]*\w")
_BETWEEN_PHONES = re.compile(r"[,;|\n]|/(?=\s*[+(]?(?:\d[ ()-]*){9})")
_EXTENSION = r"(?<=\d)\s*<orders.phone_extension>\s*\d+$"

Contact = tuple[Kind, str]
"""Its kind and its key."""


def order_key(number: str) -> str:
    return key_of(Kind.ORDER, number)


def pair_of(key: str, contact: Contact) -> str:
    return sha256("\0".join((key, *contact)).encode(errors="replace")).hexdigest()[:32]


def contacts_in(cell: str) -> set[Contact]:
    """The emails or phones in a shop's field. Placeholders and masked values are skipped."""
    text = unicodedata.normalize("NFKC", cell[:_LONGEST_CELL])
    if "@" in text:
        return {(Kind.EMAIL, key_of(Kind.EMAIL, email)) for email in _EMAIL.findall(text) if "*" not in email}
    return {(Kind.PHONE, key) for part in _BETWEEN_PHONES.split(text) for key in _phone_keys(part.strip())}


def _phone_keys(written: str) -> Iterator[str]:
    phone = pattern(_EXTENSION).sub("", written.lower())
    digits = digits_of(phone)
    if len(digits) < _FEWEST_PHONE_DIGITS or len(set(digits)) == 1 or re.search(r"\*|xx", phone):
        return
    yield key_of(Kind.PHONE, phone)
    if lost_its_plus(phone):
        yield key_of(Kind.PHONE, f"+{phone}")
