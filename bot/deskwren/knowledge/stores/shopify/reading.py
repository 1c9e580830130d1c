"""Shopify's orders and products as ours. Any field but an id may be null, and any status unknown."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

from deskwren.knowledge.orders.order import Item, Order, OrderState, Payment, Refund, Shipment
from deskwren.knowledge.orders.saving import OrderContacts
from deskwren.knowledge.products.names import names_of
from deskwren.knowledge.products.product import Availability, Product, Variant
from deskwren.knowledge.stores.client import Change, StoreOrder
from deskwren.knowledge.stores.shopify.api import Json
from deskwren.text.sanitize import one_line, printable, storable

_LONGEST_LINE, _LONGEST_DESCRIPTION = 255, 20_000
_WITHOUT_CENTS = {"CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF", "XPF"}
_NEVER_SENT = {"CANCELLED", "ERROR", "FAILURE"}
_PAYMENTS = {
    "PENDING": Payment.UNPAID,
    "EXPIRED": Payment.UNPAID,
    "AUTHORIZED": Payment.AUTHORIZED,
    "PARTIALLY_PAID": Payment.PARTLY_PAID,
    "PAID": Payment.PAID,
    "PARTIALLY_REFUNDED": Payment.PARTLY_REFUNDED,
    "REFUNDED": Payment.REFUNDED,
    "VOIDED": Payment.VOIDED,
}
_ORDER_STATES = {
    **dict.fromkeys(
        ("UNFULFILLED", "OPEN", "IN_PROGRESS", "PENDING_FULFILLMENT", "SCHEDULED", "REQUEST_DECLINED"),
        OrderState.PREPARING,
    ),
    "ON_HOLD": OrderState.ON_HOLD,
    "PARTIALLY_FULFILLED": OrderState.PARTLY_SHIPPED,
    "FULFILLED": OrderState.SHIPPED,
    "FULFILLMENT_NOT_REQUIRED": OrderState.NEEDS_NO_SHIPPING,
}
_SHIPMENT_STATES = {
    **dict.fromkeys(
        (
            *("", "FULFILLED", "MARKED_AS_FULFILLED", "CONFIRMED", "LABEL_PRINTED", "LABEL_PURCHASED"),
            *("CARRIER_PICKED_UP", "IN_TRANSIT"),
        ),
        OrderState.SHIPPED,
    ),
    "SUBMITTED": OrderState.PREPARING,
    "READY_FOR_PICKUP": OrderState.READY_FOR_PICKUP,
    "OUT_FOR_DELIVERY": OrderState.OUT_FOR_DELIVERY,
    **dict.fromkeys(("ATTEMPTED_DELIVERY", "NOT_DELIVERED", "FAILURE"), OrderState.DELIVERY_FAILED),
    **dict.fromkeys(("DELIVERED", "PICKED_UP"), OrderState.DELIVERED),
}


def nodes(connection: Json | None) -> list[Json]:
    return [node for node in (connection or {}).get("nodes") or () if node]


def sent_fulfillments(order: Json) -> list[Json]:
    return [one for one in order.get("fulfillments") or () if one and one.get("status") not in _NEVER_SENT]


def read_order(node: Json, store_url: str) -> Change[StoreOrder]:
    changed_at = _time(node.get("updatedAt"))
    if not node.get("name"):
        return Change(node["id"], changed_at, None)
    sent = sent_fulfillments(node)
    shipments = tuple(shipment for one in sent for shipment in _shipments(one, with_items=len(sent) > 1))
    refunds = tuple(_refunds(node))
    payment = _PAYMENTS.get(node.get("displayFinancialStatus") or "", Payment.UNKNOWN)
    state = _state(node, payment, shipments)
    lines = (item for line in nodes(node.get("lineItems")) for item in _items(line, state, bool(refunds)))
    order = Order(
        number=node["name"],
        status="cancelled" if node.get("cancelledAt") else _words(node.get("displayFulfillmentStatus")),
        items="",
        total=_money(node.get("currentTotalPriceSet")),
        tracking="",
        loaded_at=datetime.now(UTC),
        state=state,
        payment=payment,
        placed_at=_time(node.get("createdAt")),
        cancelled_at=_time(node.get("cancelledAt")),
        lines=tuple(lines),
        shipments=shipments,
        refunds=refunds,
        other_numbers=tuple(filter(None, [node.get("confirmationNumber")])),
        store_id=node["id"],
        admin_url=f"{store_url}/admin/orders/{node['id'].rpartition('/')[2]}",
    )
    billing, shipping = node.get("billingAddress") or {}, node.get("shippingAddress") or {}
    contacts = OrderContacts(
        buyer=(node.get("email"), node.get("phone"), billing.get("phone")),
        recipient=(shipping.get("phone"),),
        country=billing.get("countryCodeV2"),
    )
    return Change(node["id"], changed_at, StoreOrder(order, contacts))


def _state(node: Json, payment: Payment, shipments: tuple[Shipment, ...]) -> OrderState:
    state = _ORDER_STATES.get(node.get("displayFulfillmentStatus") or "", OrderState.UNKNOWN)
    if node.get("cancelledAt"):
        return OrderState.CANCELLED
    if payment is Payment.REFUNDED:
        return OrderState.REFUNDED
    # Shopify calls an order fulfilled from the label to the doorstep. Its shipments say where it is.
    shared = {one.state for one in shipments}
    if state is OrderState.SHIPPED and len(shared) == 1 and OrderState.UNKNOWN not in shared:
        return shared.pop()
    return state


def _shipments(fulfillment: Json, *, with_items: bool) -> Iterator[Shipment]:
    """One for each tracking number, because a fulfilment may go in several parcels."""
    shown = fulfillment.get("displayStatus") or ""
    state = _SHIPMENT_STATES.get(shown, OrderState.UNKNOWN)
    delivered_at = _time(fulfillment.get("deliveredAt"))
    lines = nodes(fulfillment.get("fulfillmentLineItems")) if with_items else []
    shipment = Shipment(
        state=OrderState.DELIVERED if delivered_at else state,
        status=_words(shown) if state is OrderState.UNKNOWN else "",
        shipped_at=None if state is OrderState.PREPARING else _time(fulfillment.get("createdAt")),
        expected_at=_time(fulfillment.get("estimatedDeliveryAt")),
        delivered_at=delivered_at,
        items=tuple(
            Item(name, line.get("quantity") or 1)
            for line in lines
            if (name := (line.get("lineItem") or {}).get("name"))
        ),
    )
    for parcel in list(filter(None, fulfillment.get("trackingInfo") or ())) or [{}]:
        number, carrier, url = (parcel.get(name) or "" for name in ("number", "company", "url"))
        yield replace(shipment, tracking=number, carrier=carrier, url=url)
        shipment = replace(shipment, items=())


def _items(line: Json, state: OrderState, has_refunds: bool) -> Iterator[Item]:
    """A line whose units are in different states becomes an item for each state."""
    ordered = line.get("quantity") or 0
    kept = ordered if line.get("currentQuantity") is None else line["currentQuantity"]
    counts: list[tuple[int, OrderState]]
    if state in (OrderState.CANCELLED, OrderState.REFUNDED):
        counts = [(ordered, state)]
    else:
        counts = [(kept, state)]
        if state is OrderState.PARTLY_SHIPPED:
            left = line.get("unfulfilledQuantity")
            counts = [(kept, OrderState.UNKNOWN)]
            if left is not None:
                counts = [(kept - left, OrderState.SHIPPED), (min(left, kept), OrderState.PREPARING)]
        counts.append((ordered - kept, OrderState.REFUNDED if has_refunds else OrderState.CANCELLED))
    if line.get("name"):
        yield from (Item(line["name"], count, its_state) for count, its_state in counts if count > 0)


def _refunds(node: Json) -> Iterator[Refund]:
    """Removing an item from an unpaid order makes a refund of nothing, which is left out."""
    for refund in filter(None, node.get("refunds") or ()):
        refunded = refund.get("totalRefundedSet") or {}
        if Decimal((refunded.get("presentmentMoney") or {}).get("amount") or 0):
            yield Refund(_money(refunded), _time(refund.get("createdAt")))


def is_published(node: Json) -> bool:
    """A status that Shopify adds later is not assumed to be public."""
    return node.get("status") == "ACTIVE" and bool(node.get("onlineStoreUrl"))


def read_product(node: Json, currency: str) -> Change[Product]:
    key, name = _line(node.get("handle")).lower(), _line(node.get("title"))
    product = None
    if key and name and is_published(node):
        product = Product(
            key,
            name,
            [_variant(one, currency) for one in nodes(node.get("variants"))],
            printable(storable(node.get("description") or ""))[:_LONGEST_DESCRIPTION].strip(),
            _line(node.get("productType")),
            _line(" ".join([*(node.get("tags") or ()), node.get("vendor") or ""])),
            one_line(printable(storable(node["onlineStoreUrl"]))),
        )
    skus = (_line(one.get("sku")) for one in nodes(node.get("variants")))
    return Change(node["id"], _time(node.get("updatedAt")), product, names_of(key, name, skus))


def _variant(node: Json, currency: str) -> Variant:
    name, price, before = _line(node.get("title")), node.get("price"), node.get("compareAtPrice")
    stock = node.get("inventoryQuantity") if (node.get("inventoryItem") or {}).get("tracked") else None
    if node.get("availableForSale") is None:
        availability = Availability.UNKNOWN
    elif not node["availableForSale"]:
        availability = Availability.OUT_OF_STOCK
    else:
        availability = Availability.BACKORDER if stock is not None and stock <= 0 else Availability.IN_STOCK
    return Variant(
        "" if name == "Default Title" else name,
        _amount(price, currency),
        _amount(before, currency) if price and before and Decimal(before) > Decimal(price) else "",
        availability,
        stock if availability is Availability.IN_STOCK else None,
        _line(node.get("sku")),
    )


def _money(bag: Json | None) -> str:
    """In the currency in which the customer paid."""
    money = (bag or {}).get("presentmentMoney") or {}
    return _amount(money.get("amount"), money.get("currencyCode") or "")


def _amount(written: str | None, currency: str) -> str:
    """Shopify writes 24.00 as 24.0, and yen with a decimal too."""
    if not written:
        return ""
    amount = Decimal(str(written)).normalize()
    places = max(0 if currency in _WITHOUT_CENTS else 2, -int(amount.as_tuple().exponent))
    return f"{amount:.{places}f} {currency}".strip()


def _time(written: str | None) -> datetime | None:
    return datetime.fromisoformat(written).astimezone(UTC) if written else None


def _words(status: str | None) -> str:
    return (status or "").lower().replace("_", " ")


def _line(text: str | None) -> str:
    return one_line(printable(storable(text or "")))[:_LONGEST_LINE]
