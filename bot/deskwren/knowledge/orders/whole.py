"""Making a whole order of an export's rows: its dates, its shipments, its items' states and its refund."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, time

from deskwren.knowledge.orders.order import Item, Moment, Order, OrderState, Refund, Shipment
from deskwren.knowledge.orders.rows import DATES, Cells, MergedOrder, OrderRow, cells_of
from deskwren.knowledge.orders.statuses import split_status, state_named
from deskwren.parsing.dates import AmbiguousDate, DateReader, NotADate


def read_moment(dates: DateReader, text: str | None) -> Moment | None:
    """None if it is no date, or may be either of two. A wrong date would be worse than none."""
    if not text:
        return None
    try:
        at = dates.read(text)
    except (NotADate, AmbiguousDate):
        return None
    # Midnight in another zone would be told as the day before.
    return at.date() if at.time() == time() else at


class WholeOrders:
    def __init__(self, dates: DateReader, at: datetime, reports_tracking: bool) -> None:
        self._dates, self._at, self._reports_tracking = dates, at, reports_tracking
        self.undated_rows: list[int] = []
        """The first row of each order that has a date which could not be read."""

    def of(self, merged: MergedOrder) -> Order:
        rows = [(row, cells_of(row.more)) for row in merged.rows]
        first = {name: cell for _, cells in reversed(rows) for name, cell in cells.items() if cell}
        dates = {name: read_moment(self._dates, first[name]) for name in DATES if name in first}
        # A column such as "Shipped" may hold only a yes.
        if any(date is None and re.search(r"[1-9].*\d", first[name]) for name, date in dates.items()):
            self.undated_rows.append(merged.row)
        shipments = self._shipments(rows)
        # With several shipments, each has its own dates.
        whole = dates if len(shipments) < 2 else {}
        return Order(
            *merged.details,
            self._at,
            self._reports_tracking,
            state=OrderState.UNKNOWN if split_status(merged.details.status)[0] else self._state_by(dates),
            placed_at=dates.get("placed"),
            cancelled_at=dates.get("cancelled"),
            shipped_at=whole.get("shipped"),
            expected_at=whole.get("expected"),
            delivered_at=whole.get("delivered"),
            lines=_lines(rows) if len(rows) > 1 else (),
            shipments=shipments,
            refunds=(Refund(first["refunded"]),) if "refunded" in first else (),
            other_numbers=(first["confirmation"],) if "confirmation" in first else (),
        )

    def _state_by(self, dates: Mapping[str, Moment | None]) -> OrderState:
        """For a file with no status. A date that is still to come is only a plan."""
        for state in (OrderState.DELIVERED, OrderState.SHIPPED):
            if (date := dates.get(state)) and date.toordinal() <= self._at.toordinal():
                return state
        return OrderState.UNKNOWN

    def _shipments(self, rows: Sequence[tuple[OrderRow, Cells]]) -> tuple[Shipment, ...]:
        """Rows with one tracking number are one shipment."""
        parcels: dict[str, list[tuple[OrderRow, Cells]]] = {}
        for row, cells in rows:
            if name := cells.get("tracking") or cells.get("link"):
                parcels.setdefault(name, []).append((row, cells))
        if not parcels:
            return tuple(Shipment(carrier=cells["carrier"]) for _, cells in rows[:1] if "carrier" in cells)
        if len(parcels) == 1:
            return tuple(_tracked(own[0][1]) for own in parcels.values())
        return tuple(map(self._one_of_several, parcels.values()))

    def _one_of_several(self, rows: Sequence[tuple[OrderRow, Cells]]) -> Shipment:
        cells, states = rows[0][1], {state_named(_status_of(*one)) for one in rows}
        return replace(
            _tracked(cells),
            state=OrderState(states.pop()) if len(states) == 1 else OrderState.UNKNOWN,
            shipped_at=read_moment(self._dates, cells.get("shipped")),
            expected_at=read_moment(self._dates, cells.get("expected")),
            delivered_at=read_moment(self._dates, cells.get("delivered")),
            items=tuple(Item(row.item) for row, _ in rows if row.item),
        )


def _tracked(cells: Cells) -> Shipment:
    return Shipment(cells.get("tracking", ""), cells.get("carrier", ""), cells.get("link", ""))


def _status_of(row: OrderRow, cells: Cells) -> str:
    return cells.get("item_status") or "".join(split_status(row.status)[0][:1])


def _lines(rows: Sequence[tuple[OrderRow, Cells]]) -> tuple[Item, ...]:
    """The items with the status of their own column or else of their row, if those statuses differ."""
    items = [(row.item, _status_of(row, cells)) for row, cells in rows if row.item]
    if len({status.lower() for _, status in items}) < 2:
        return ()
    return tuple(Item(name, 1, OrderState(state_named(status)), status) for name, status in items)
