"""An order and its shipments, from what WooCommerce sends."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime

from deskwren.knowledge.orders.order import Item, Order, OrderState, Payment, Refund, Shipment
from deskwren.knowledge.orders.saving import OrderContacts
from deskwren.knowledge.stores.client import StoreOrder
from deskwren.knowledge.stores.woocommerce.fields import (
    Json,
    amount,
    gmt,
    meta,
    money,
    name,
    record,
    records,
    text,
)

ORDER_FIELDS = (
    "id,number,status,currency,total,billing,shipping,line_items,shipping_lines,refunds,meta_data,"
    "date_created_gmt,date_modified_gmt,date_paid_gmt,date_completed_gmt"
)
"""`order_key` and `payment_url` open the order to anyone, so they are not even asked for."""

_HIDDEN = ("trash", "checkout-draft", "auto-draft")
_STATES = {
    "pending": OrderState.AWAITING_PAYMENT,
    "processing": OrderState.PREPARING,
    "on-hold": OrderState.ON_HOLD,
    "completed": OrderState.SHIPPED,
    "cancelled": OrderState.CANCELLED,
    "refunded": OrderState.REFUNDED,
    "failed": OrderState.PAYMENT_FAILED,
    # Shipping plugins add these.
    "shipped": OrderState.SHIPPED,
    "partial-shipped": OrderState.PARTLY_SHIPPED,
    "delivered": OrderState.DELIVERED,
    "ready-pickup": OrderState.READY_FOR_PICKUP,
}
_FULFILLED = {"fulfilled": OrderState.SHIPPED, "partially_fulfilled": OrderState.PARTLY_SHIPPED}
_PICKUP = {"local_pickup", "pickup_location"}


def is_hidden(order: Json) -> bool:
    return order.get("status") in _HIDDEN


def number_of(order: Json) -> str:
    return text(order.get("number")) or text(order.get("id"))


def has_fulfillments(order: Json) -> bool:
    return _fulfillment_state(order) is not None


def may_have_left(order: Json) -> bool:
    state = _state(order)
    return state.has_shipped or state in (OrderState.PARTLY_SHIPPED, OrderState.UNKNOWN)


def shipments_in_meta(order: Json) -> list[Shipment]:
    return tracked_shipments(records(meta(order).get("_wc_shipment_tracking_items")))


def tracked_shipments(trackings: Sequence[Json]) -> list[Shipment]:
    """The Shipment Tracking extension's entries, from its own API or from the order's meta."""
    return [
        Shipment(
            text(one.get("tracking_number")),
            name(one.get("custom_tracking_provider")) or name(one.get("tracking_provider")),
            text(one.get("tracking_link")) or text(one.get("custom_tracking_link")),
            shipped_at=_day(text(one.get("date_shipped"))),
        )
        for one in trackings
        if text(one.get("tracking_number"))
    ]


def fulfilled_shipments(order: Json, fulfillments: Sequence[Json]) -> list[Shipment]:
    """A fulfilment that is still a draft has not been sent."""
    names = {text(line.get("id")): name(line.get("name")) for line in records(order.get("line_items"))}
    sent = [one for one in fulfillments if one.get("status") == "fulfilled" and not one.get("date_deleted")]
    return [
        Shipment(
            text(about.get("_tracking_number")),
            name(about.get("_provider_name")) or name(about.get("_shipment_provider")),
            text(about.get("_tracking_url")),
            OrderState.SHIPPED,
            shipped_at=gmt(about.get("_date_fulfilled")),
            items=tuple(
                Item(names[line], int(amount(item.get("qty"))))
                for item in records(about.get("_items"))
                if (line := text(item.get("item_id"))) in names
            ),
        )
        for about in map(meta, sent)
    ]


def read_order(order: Json, shipments: Sequence[Shipment], site_url: str, *, complete: bool) -> StoreOrder:
    """`complete` says that there is no other place in the store where a shipment may be."""
    state, currency = _state(order), text(order.get("currency"))
    refunded = [abs(amount(one.get("total"))) for one in records(order.get("refunds"))]
    billing = record(order.get("billing"))
    sent_at = next((one.shipped_at for one in reversed(shipments) if one.shipped_at), None)
    whole = Order(
        number=number_of(order),
        status=_status(order).replace("-", " "),
        items="",
        total=money(order.get("total"), currency),
        tracking="",
        loaded_at=datetime.now(UTC),
        reports_tracking=complete,
        state=state,
        payment=_payment(order, state),
        placed_at=gmt(order.get("date_created_gmt")),
        shipped_at=(sent_at or gmt(order.get("date_completed_gmt"))) if state.has_shipped else None,
        lines=_lines(order, shipments if state is OrderState.PARTLY_SHIPPED else ()),
        shipments=tuple(shipments),
        refunds=tuple(Refund(money(str(one), currency)) for one in refunded if one),
        store_id=text(order["id"]),
        # A store with the newer order tables sends this address on to its own page.
        admin_url=f"{site_url}/wp-admin/post.php?post={order['id']}&action=edit",
    )
    contacts = OrderContacts(
        buyer=[text(billing.get("email")), text(billing.get("phone"))],
        recipient=[text(record(order.get("shipping")).get("phone"))],
        country=text(billing.get("country")),
    )
    return StoreOrder(whole, contacts)


def _status(order: Json) -> str:
    return text(order.get("status")).removeprefix("wc-")


def _state(order: Json) -> OrderState:
    methods = {text(line.get("method_id")) for line in records(order.get("shipping_lines"))}
    if _status(order) == "completed" and methods and methods <= _PICKUP:
        return OrderState.READY_OR_PICKED_UP
    state = _STATES.get(_status(order), OrderState.UNKNOWN)
    return _fulfillment_state(order) or state if state is OrderState.PREPARING else state


def _fulfillment_state(order: Json) -> OrderState | None:
    return _FULFILLED.get(text(meta(order).get("_fulfillment_status")))


def _payment(order: Json, state: OrderState) -> Payment:
    """A refund changes neither the total nor an item's quantity."""
    refunded = sum(abs(amount(one.get("total"))) for one in records(order.get("refunds")))
    if state is OrderState.REFUNDED or (refunded and refunded >= amount(order.get("total"))):
        return Payment.REFUNDED
    if refunded:
        return Payment.PARTLY_REFUNDED
    if order.get("date_paid_gmt"):
        return Payment.PAID
    unpaid = state in (OrderState.AWAITING_PAYMENT, OrderState.PAYMENT_FAILED)
    return Payment.UNPAID if unpaid else Payment.UNKNOWN


def _lines(order: Json, shipments: Sequence[Shipment]) -> tuple[Item, ...]:
    """Where the shipments list their items, each line is split into what has left and what has not."""
    lines = [
        Item(name(line.get("name")), int(amount(line.get("quantity"))) or 1)
        for line in records(order.get("line_items"))
        if name(line.get("name"))
    ]
    sent: Counter[str] = Counter()
    for shipment in shipments:
        for item in shipment.items:
            sent[item.name] += item.quantity
    if not sent:
        return tuple(lines)
    parts = []
    for line in lines:
        gone = min(sent[line.name], line.quantity)
        sent[line.name] -= gone
        parts.append(replace(line, quantity=gone, state=OrderState.SHIPPED))
        parts.append(replace(line, quantity=line.quantity - gone, state=OrderState.PREPARING))
    return tuple(part for part in parts if part.quantity > 0)


def _day(value: str) -> date | None:
    """The extension's API gives a day. The meta gives that day's midnight, in seconds since 1970."""
    with suppress(ValueError, OverflowError, OSError):
        if not value.isdecimal():
            return date.fromisoformat(value[:10])
        return datetime.fromtimestamp(int(value), UTC).date() if int(value) else None
    return None
