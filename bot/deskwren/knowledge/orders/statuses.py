"""Reading the statuses that shops write, such as `wc-completed`, `Versandt` or `fulfilled, payment paid`."""

import re
from functools import cache, lru_cache

from deskwren.language.cues import meanings
from deskwren.text.normalize import fold

# A file's statuses are stored as one text, in the form that the first release gave it.
_BETWEEN_STATUSES = " / "
_PAYMENT = re.compile(r"(?:^|, )payment (?!failed$|pending$)|, payment (?=failed$|pending$)")
_SIGNS = re.compile(r"^wc-|[\W_]+")


def joined_status(status: str, payment: str) -> str:
    return ", ".join(filter(None, (status, payment and f"payment {payment.replace('_', ' ')}")))


@lru_cache(maxsize=512)
def split_status(text: str) -> tuple[tuple[str, ...], str]:
    """The statuses of an order's rows, and that of its payment."""
    parts = [_PAYMENT.split(part, maxsplit=1) for part in text.split(_BETWEEN_STATUSES)]
    statuses = dict.fromkeys(part[0] for part in parts if part[0])
    return tuple(statuses), next((part[1] for part in parts if len(part) > 1), "")


def state_named(status: str) -> str:
    """The value of an `OrderState`."""
    return _meaning("orders.states", status)


def payment_named(status: str) -> str:
    """The value of a `Payment`."""
    return _meaning("orders.payments", status)


@lru_cache(maxsize=512)
def _meaning(table: str, status: str) -> str:
    """Only a whole status counts: "shipped to the wrong depot" must be told as it stands."""
    return _table(table).get(_bare(status), "unknown")


@cache
def _table(name: str) -> dict[str, str]:
    return {_bare(status): meaning for status, meaning in meanings(name).items()}


def _bare(status: str) -> str:
    return _SIGNS.sub("", fold(status))
