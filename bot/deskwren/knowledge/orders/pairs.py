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
    if emails := emails_in(cell):
        return {(Kind.EMAIL, email) for email in emails}
    return {(Kind.PHONE, key) for phone in phones_in(cell) for key in _phone_keys(phone)}


def emails_in(cell: str) -> list[str]:
    """As keys."""
    text = _plain(cell)
    found = _EMAIL.findall(text) if "@" in text else ()
    return [key_of(Kind.EMAIL, email) for email in found if "*" not in email]


def phones_in(cell: str) -> Iterator[str]:
    """As they are written, less any extension."""
    text = _plain(cell)
    for part in _BETWEEN_PHONES.split(text) if text and "@" not in text else ():
        phone = pattern(_EXTENSION).sub("", part.strip().lower())
        digits = digits_of(phone)
        if len(digits) >= _FEWEST_PHONE_DIGITS and len(set(digits)) > 1 and not re.search(r"\*|xx", phone):
            yield phone


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell[:_LONGEST_CELL])


def _phone_keys(phone: str) -> Iterator[str]:
    yield key_of(Kind.PHONE, phone)
    if lost_its_plus(phone):
        yield key_of(Kind.PHONE, f"+{phone}")
