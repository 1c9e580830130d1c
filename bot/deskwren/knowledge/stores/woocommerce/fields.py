"""Reading WooCommerce's fields. Plugins and PHP make any of them null, false or of another type."""

from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from html import unescape
from typing import Any

from deskwren.text.sanitize import one_line, storable

Json = dict[str, Any]


def text(value: object) -> str:
    is_text = isinstance(value, str | int | float) and not isinstance(value, bool)
    return storable(str(value)).strip() if is_text else ""


def name(value: object) -> str:
    """Names come with HTML's escapes."""
    return one_line(unescape(text(value)))


def record(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def records(value: object) -> list[Json]:
    """PHP sends a list from which an entry was removed as an object."""
    listed = value if isinstance(value, list) else record(value).values()
    return [one for one in listed if isinstance(one, dict)]


def meta(owner: Json) -> Json:
    return {text(one.get("key")): one.get("value") for one in records(owner.get("meta_data"))}


def amount(value: object) -> Decimal:
    with suppress(InvalidOperation):
        if (number := Decimal(text(value))).is_finite() and abs(number.adjusted()) < 18:
            return number
    return Decimal()


def money(value: object, currency: str) -> str:
    return f"{text(value)} {currency}".strip() if text(value) else ""


def gmt(value: object) -> datetime | None:
    """The fields that end in `_gmt` name no zone."""
    with suppress(ValueError):
        at = datetime.fromisoformat(text(value))
        return at.replace(tzinfo=at.tzinfo or UTC)
    return None
