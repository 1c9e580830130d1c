"""How far each of a sync's passes has come. It is stored with each page, so a killed sync goes on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from pydantic import TypeAdapter

from deskwren_storage.store import Transaction

OVERLAP = timedelta(minutes=1)
"""A change may show in a store's lists this long after the time that it bears."""
_FEW = 20


class Pass(StrEnum):
    """The values are stored."""

    ORDERS = "orders"
    PRODUCTS = "products"
    ORDER_IDS = "order_ids"
    ALL_PRODUCTS = "all_products"


@dataclass(frozen=True, slots=True)
class Progress:
    since: datetime | None = None
    """By the store's clock, the time from which this pass asks for changes."""
    after: str | None = None
    """The next page. None between passes."""
    number: int = 0
    """How many passes have begun."""
    started_at: datetime | None = None
    first_answer_at: datetime | None = None
    """By the store's clock."""
    newest: datetime | None = None
    at_newest: int = 0
    """How many of the changes read in this pass bear the time `newest`."""
    in_overlap: int = 0
    """How many of them were made within `OVERLAP` of its start, or later."""
    skipped_from: datetime | None = None
    """The start of an overlap that was too full to read again at once. A later pass reads it."""
    skipped_at: datetime | None = None
    current_at: datetime | None = None
    """When the last complete pass began."""

    def begun(self, now: datetime) -> "Progress":
        fresh = Progress(self.since, number=self.number + 1, started_at=now, current_at=self.current_at)
        if self.skipped_at and abs(now - self.skipped_at) >= OVERLAP:
            return replace(fresh, since=self.skipped_from)
        return replace(fresh, skipped_from=self.skipped_from, skipped_at=self.skipped_at)

    def advanced(self, after: str | None, answered_at: datetime, times: Sequence[datetime]) -> "Progress":
        """After a page whose changes bear these times. With no next page, the pass is complete."""
        newest = max(filter(None, [self.newest, *times]), default=None)
        at_newest = times.count(newest) + (self.at_newest if newest == self.newest else 0)
        began = self.first_answer_at or answered_at
        progress = replace(self, after=after, first_answer_at=began, newest=newest, at_newest=at_newest)
        settled = began - OVERLAP
        progress = replace(progress, in_overlap=self.in_overlap + sum(at >= settled for at in times))
        if after:
            return progress
        progress = replace(progress, current_at=self.started_at)
        if newest is None:
            return progress
        # Times are whole seconds, so the last one is read again, unless a bulk edit has filled it.
        edge = newest + timedelta(seconds=at_newest > _FEW)
        safe = max(filter(None, [self.since, min(edge, settled)]))
        if progress.in_overlap <= _FEW:
            return replace(progress, since=safe)
        return replace(
            progress,
            since=min(edge, began),
            skipped_from=self.skipped_from or safe,
            skipped_at=self.skipped_at or self.started_at,
        )


_PROGRESS = TypeAdapter(Progress)


def load_progress(tx: Transaction, name: Pass) -> Progress:
    return _PROGRESS.validate_json(tx.sync.get(name.value) or "{}")


def save_progress(tx: Transaction, name: Pass, progress: Progress) -> None:
    tx.sync.set(name.value, _PROGRESS.dump_json(progress).decode())
