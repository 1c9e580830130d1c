"""An order in words: one line for the model, or several for a customer or staff."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, tzinfo

from deskwren.desk.times import date_in_words, when
from deskwren.knowledge.orders.order import (
    Item,
    Moment,
    Order,
    OrderState,
    Payment,
    Shipment,
    counted,
    tracked,
)
from deskwren.knowledge.orders.statuses import split_status, state_named
from deskwren_prompts import DEFAULT_LANGUAGE, translate

_MOST_SHIPMENTS = 6
_MOST_REFUNDS = 4
_LONGEST_LIST = 400
_LONGEST_RECORD = 1800
_STILL_AT_SHOP = (
    *(OrderState.AWAITING_PAYMENT, OrderState.PREPARING, OrderState.ON_HOLD),
    *(OrderState.PAYMENT_FAILED, OrderState.CANCELLED),
)
_NOT_COMING = (OrderState.DELIVERED, OrderState.RETURNED, OrderState.REFUNDED, OrderState.CANCELLED)

Line = tuple[str, str]
"""A label and its value."""


def record_for_model(order: Order, zone: tzinfo) -> str:
    """The details check reads this line too. A very long one leaves out its parcels, so that it has room."""
    wording = OrderWording(order, zone, DEFAULT_LANGUAGE, for_model=True)
    lines = list(wording.lines())
    if sum(len(value) for _, value in lines) > _LONGEST_RECORD:
        lines = list(wording.lines(with_parcels=False))
    told = "".join(f"{label.lower()}: {value.replace('|', '/')} | " for label, value in lines)
    return f"Order {order.details.number} | {told}as of {order.loaded_at.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def order_lines(order: Order, zone: tzinfo, language: str) -> list[str]:
    heading = translate(
        language, "order_as_of", number=order.number, when=when(order.loaded_at, zone, language)
    )
    lines = OrderWording(order, zone, language).lines()
    return [heading, *(translate(language, "labelled", label=label, value=value) for label, value in lines)]


def order_summary(order: Order, zone: tzinfo, language: str) -> str:
    """One line for staff."""
    heading, *lines = order_lines(order, zone, language)
    return f"{heading} {' | '.join(lines)}"


@dataclass(frozen=True, slots=True)
class OrderWording:
    order: Order
    zone: tzinfo
    language: str
    for_model: bool = False

    def lines(self, *, with_parcels: bool = True) -> Iterator[Line]:
        parcels = self.order.shipments if with_parcels and len(self.order.shipments) > 1 else ()
        for name, value in self._summary():
            if value and not (name == "tracking" and 0 < len(parcels) <= _MOST_SHIPMENTS):
                yield self._label(name), value
        for count, parcel in enumerate(parcels[:_MOST_SHIPMENTS], 1):
            title = translate(self.language, "order_parcel", count=count)
            parts = [f"{self._label(name)}: {value}" for name, value in self._parcel(parcel) if value]
            state = self._state(parcel.state, parcel.status)
            # Spaces keep the punctuation out of a link.
            yield title, " · ".join(filter(None, [state, *parts]))
            if parcel.items:
                yield f"{title}, {self._label('items')}", self._listed(parcel.items, with_states=False)

    def _summary(self) -> Iterator[Line]:
        order = self.order
        details = order.details
        only = order.shipments[0] if len(order.shipments) == 1 else Shipment()
        states = {(one.state, one.status) for one in order.lines if one.state is not order.state}
        differ = any(self._state(*one) for one in states)
        yield "status", self._status()
        yield "items", self._listed(order.lines, with_states=True) if differ else details.items
        yield "total", details.total
        yield "payment", self._payment()
        for refund in order.refunds[:_MOST_REFUNDS]:
            yield "refunded", refund.amount + (f" ({self._day(refund.at)})" if refund.at else "")
        yield "placed", self._day(order.placed_at)
        yield "cancelled", self._day(order.cancelled_at)
        yield from self._dates(
            order.state,
            order.shipped_at or only.shipped_at,
            order.expected_at or only.expected_at,
            order.delivered_at or only.delivered_at,
        )
        if only.state is not order.state:
            yield "shipment", self._state(only.state, only.status)
        # Saying that there is no tracking number keeps a model from making one up.
        is_gap = self.for_model and order.reports_tracking and not only.url
        yield "tracking", details.tracking or ("none on record" if is_gap else "")
        yield "carrier", "" if only.tracking else only.carrier
        yield "link", only.url
        yield "other_numbers", ", ".join(order.other_numbers)

    def _parcel(self, parcel: Shipment) -> Iterator[Line]:
        yield from self._dates(parcel.state, parcel.shipped_at, parcel.expected_at, parcel.delivered_at)
        yield ("tracking", tracked(parcel)) if parcel.tracking else ("carrier", parcel.carrier)
        yield "link", parcel.url

    def _dates(
        self, state: OrderState, shipped: Moment | None, expected: Moment | None, delivered: Moment | None
    ) -> Iterator[Line]:
        """Some shops fill in a planned shipping date, which must not read as if the parcel had left."""
        yield "shipped", "" if state in _STILL_AT_SHOP else self._day(shipped)
        yield "expected", "" if delivered or state in _NOT_COMING else self._day(expected)
        yield "delivered", self._day(delivered)

    def _status(self) -> str:
        if self.order.state is not OrderState.UNKNOWN:
            return self._state(self.order.state, "")
        statuses, _ = split_status(self.order.details.status)
        return " / ".join(self._state(OrderState(state_named(one)), one) for one in statuses)

    def _state(self, state: OrderState, own_words: str) -> str:
        if state is OrderState.UNKNOWN:
            return own_words.replace("_", " ")
        return translate(self.language, f"order_state_{state}")

    def _payment(self) -> str:
        if self.order.payment is Payment.UNKNOWN:
            return split_status(self.order.status)[1]
        return translate(self.language, f"order_payment_{self.order.payment}")

    def _listed(self, items: tuple[Item, ...], *, with_states: bool) -> str:
        listed = ""
        for item in items:
            if len(listed) > _LONGEST_LIST:
                return f"{listed}; …"
            state = self._state(item.state, item.status) if with_states else ""
            listed += f"{'; ' if listed else ''}{counted(item)}{f' [{state}]' if state else ''}"
        return listed

    def _day(self, moment: Moment | None) -> str:
        if moment is None:
            return ""
        day = moment.astimezone(self.zone).date() if isinstance(moment, datetime) else moment
        return f"{day:%a} {day}" if self.for_model else date_in_words(day, self.language)

    def _label(self, name: str) -> str:
        return translate(self.language, f"order_{name}")
