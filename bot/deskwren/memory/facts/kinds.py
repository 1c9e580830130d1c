"""What differs between the kinds of fact. A new kind needs a row here and a `kind_` message per language."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from deskwren.text.normalize import caseless
from deskwren.text.phones import phone_key
from deskwren_storage.records import Kind


@dataclass(frozen=True, slots=True)
class KindSpec:
    shape: re.Pattern[str]
    """What a value that a model proposes must look like."""
    key: Callable[[str], str] = str
    """From a value in lower case to its key. Keys are stored, so the result must never change."""
    singular: bool = False
    """A customer has one at a time, so a new value supersedes the old."""
    identifier: bool = True
    """Staff can find a chat by it, and the customer can ask for it back: "what is my email?"."""
    searched_by_part: bool = False
    contact: bool = False
    """Given with an order's number, it proves that the order is the customer's."""


KINDS = {
    Kind.NAME: KindSpec(re.compile(r"[^\d@]{2,60}"), singular=True, searched_by_part=True),
    Kind.ORDER: KindSpec(
        re.compile(r"(?=\D*\d)[^@]{3,40}"), key=lambda order: order.lstrip("#").replace(" ", "")
    ),
    Kind.EMAIL: KindSpec(re.compile(r"[^@\s]{1,64}@[^@\s]{1,180}\.\w{2,20}"), singular=True, contact=True),
    Kind.PHONE: KindSpec(
        re.compile(r"\+?[ (]{0,2}(?:\d[ ()./-]{0,3}){6,17}"),
        key=lambda phone: phone_key(phone) or phone,
        singular=True,
        searched_by_part=True,
        contact=True,
    ),
    Kind.DETAIL: KindSpec(re.compile(r".{1,200}"), identifier=False),
}
SINGULAR = tuple(kind for kind, spec in KINDS.items() if spec.singular)
IDENTIFIERS = tuple(kind for kind, spec in KINDS.items() if spec.identifier)
CONTACTS = tuple(kind for kind, spec in KINDS.items() if spec.contact)


def key_of(kind: Kind, value: str) -> str:
    """The form in which two spellings of one value are equal."""
    return KINDS[kind].key(" ".join(caseless(value).split()))
