"""What a chat may see of an order."""

import json
import re
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import BeforeValidator, TypeAdapter

from deskwren.knowledge.orders.pairs import order_key
from deskwren.knowledge.orders.statuses import payment_named, split_status, state_named
from deskwren.text.sanitize import one_line, printable, storable
from deskwren.text.splitting import head
from deskwren_storage.repositories.knowledge.orders import Details, OrderRecord

_LONGEST = {"number": 64, "status": 120, "items": 300, "total": 40, "tracking": 200}
_LONGEST_PART = 120
_LINK = re.compile(r"https?://\S{1,400}", re.IGNORECASE)
MOST_PARTS = 30
"""Of an order's items, shipments or refunds, this many are kept."""


def _day_or_time(stored: object) -> object:
    """Left to itself, pydantic would read midnight as a day."""
    if not isinstance(stored, str):
        return stored
    return datetime.fromisoformat(stored) if "T" in stored else date.fromisoformat(stored)


Moment = Annotated[date | datetime, BeforeValidator(_day_or_time)]
"""A time with its zone, or a day where the source gives no more."""


class OrderState(StrEnum):
    """How far an order, a shipment or an item has come. The values are stored."""

    UNKNOWN = "unknown"
    """Only the source's own word, in `status`, can be told."""
    AWAITING_PAYMENT = "awaiting_payment"
    PREPARING = "preparing"
    ON_HOLD = "on_hold"
    READY_FOR_PICKUP = "ready_for_pickup"
    READY_OR_PICKED_UP = "ready_or_picked_up"
    """Shops complete an order for pickup at either moment."""
    NEEDS_NO_SHIPPING = "needs_no_shipping"
    PARTLY_SHIPPED = "partly_shipped"
    SHIPPED = "shipped"
    OUT_FOR_DELIVERY = "out_for_delivery"
    DELIVERY_FAILED = "delivery_failed"
    DELIVERED = "delivered"
    RETURNED = "returned"
    REFUNDED = "refunded"
    CANCELLED = "cancelled"
    PAYMENT_FAILED = "payment_failed"

    @property
    def has_shipped(self) -> bool:
        """Whether all of it has left the shop."""
        return self in ("shipped", "out_for_delivery", "delivery_failed", "delivered", "returned")


class Payment(StrEnum):
    UNKNOWN = "unknown"
    UNPAID = "unpaid"
    AUTHORIZED = "authorized"
    PARTLY_PAID = "partly_paid"
    PAID = "paid"
    PARTLY_REFUNDED = "partly_refunded"
    REFUNDED = "refunded"
    VOIDED = "voided"


class Proof(StrEnum):
    """How a chat showed that an order is its own. The values are stored."""

    CONTACT = ""
    """The number with its email or phone. An earlier version did not record which."""
    EMAIL = "email"
    PHONE = "phone"
    OWN_PHONE = "own_phone"
    """The buyer's phone is that of the customer's Telegram account."""
    STAFF = "staff"


@dataclass(frozen=True, slots=True)
class Item:
    name: str
    quantity: int = 1
    state: OrderState = OrderState.UNKNOWN
    status: str = ""
    """The source's own word, which is told if the state is unknown."""


@dataclass(frozen=True, slots=True)
class Shipment:
    tracking: str = ""
    carrier: str = ""
    url: str = ""
    state: OrderState = OrderState.UNKNOWN
    status: str = ""
    """The source's own word, which is told if the state is unknown."""
    shipped_at: Moment | None = None
    expected_at: Moment | None = None
    delivered_at: Moment | None = None
    items: tuple[Item, ...] = ()


@dataclass(frozen=True, slots=True)
class Refund:
    amount: str
    """Positive, and with its currency: `12.50 EUR`."""
    at: Moment | None = None


@dataclass(frozen=True, slots=True)
class Order:
    """It has no field for a name, an address or a contact, so that none can reach a prompt."""

    number: str
    status: str
    """The source's own words, which are told if the state is unknown."""
    items: str
    """As one line. If empty, it is made from `lines` when the order is stored."""
    total: str
    tracking: str
    """As one line. If empty, it is made from `shipments` when the order is stored."""
    loaded_at: datetime
    """When this was last known to be true."""
    reports_tracking: bool = True
    """Whether its source has a field for tracking. If not, an empty `tracking` means unknown."""
    state: OrderState = OrderState.UNKNOWN
    payment: Payment = Payment.UNKNOWN
    placed_at: Moment | None = None
    shipped_at: Moment | None = None
    expected_at: Moment | None = None
    delivered_at: Moment | None = None
    cancelled_at: Moment | None = None
    lines: tuple[Item, ...] = ()
    shipments: tuple[Shipment, ...] = ()
    refunds: tuple[Refund, ...] = ()
    other_numbers: tuple[str, ...] = ()
    """Others by which the customer may know it, such as Shopify's confirmation number."""
    store_id: str = ""
    admin_url: str = ""
    """The order's page in the store, for staff. It is never told to the model or the customer."""
    proof: Proof | None = None
    """Set on the orders that `verified_orders` returns."""

    @classmethod
    def of(cls, record: OrderRecord, proof: Proof | None = None) -> "Order":
        stored = json.loads(record.progress or "{}") | record.details._asdict()
        reports_tracking = record.reports_tracking and stored.get("reports_tracking", True)
        known = {"loaded_at": record.at, "reports_tracking": reports_tracking, "proof": proof}
        return _with_status_read(_ORDER.validate_python(stored | known))

    @property
    def key(self) -> str:
        return order_key(self.number)

    @property
    def has_shipped(self) -> bool:
        return self.state.has_shipped

    @property
    def is_cancelled(self) -> bool:
        return self.state is OrderState.CANCELLED

    @property
    def details(self) -> Details:
        items = self.items or "; ".join(map(counted, self.lines))
        tracking = self.tracking or "; ".join(tracked(one) for one in self.shipments if one.tracking)
        return bounded(Details(self.number, self.status, items, self.total, tracking))

    @property
    def progress(self) -> str:
        """What `details` leaves out, as it is stored."""
        elsewhere = _NOT_IN_PROGRESS if self.store_id else _NOT_IN_A_FILES_PROGRESS
        kept = _ORDER.dump_python(self, mode="json", exclude=elsewhere, exclude_defaults=True)
        return _JSON.dump_json(_bounded_json(kept)).decode()


_ORDER = TypeAdapter(Order)
_NOT_IN_PROGRESS = {*Details._fields, "loaded_at", "proof"}
# For a file, `reports_tracking` is stored once, with its load. In a store it differs from order to order.
_NOT_IN_A_FILES_PROGRESS = _NOT_IN_PROGRESS | {"reports_tracking"}
_JSON = TypeAdapter[object](object)


def _with_status_read(order: Order) -> Order:
    """Files, the endpoint and earlier versions store a status only in words, which are read here."""
    statuses, paid = split_status(order.status)
    payment = Payment(payment_named(paid)) if order.payment is Payment.UNKNOWN else order.payment
    state = order.state
    if state is OrderState.UNKNOWN and order.cancelled_at:
        state = OrderState.CANCELLED
    elif state is OrderState.UNKNOWN:
        state = _overall({OrderState(state_named(one)) for one in statuses})
        if state is OrderState.PREPARING and payment is Payment.REFUNDED:
            state = OrderState.REFUNDED
    return replace(order, state=state, payment=payment)


def _overall(states: set[OrderState]) -> OrderState:
    """The state of an order whose items have these."""
    if len(states) == 1:
        return states.pop()
    states -= {OrderState.CANCELLED, OrderState.REFUNDED}
    if not states or OrderState.UNKNOWN in states:
        return OrderState.UNKNOWN
    if all(one.has_shipped for one in states):
        return states.pop() if len(states) == 1 else OrderState.SHIPPED
    if any(one.has_shipped or one is OrderState.PARTLY_SHIPPED for one in states):
        return OrderState.PARTLY_SHIPPED
    return states.pop() if len(states) == 1 else OrderState.PREPARING


def counted(item: Item) -> str:
    return item.name if item.quantity == 1 else f"{item.quantity} × {item.name}"


def tracked(shipment: Shipment) -> str:
    return f"{shipment.tracking} ({shipment.carrier})" if shipment.carrier else shipment.tracking


def bounded(details: Details) -> Details:
    """Each field as one short line."""
    return Details._make(map(_short, details, _LONGEST.values()))


def _bounded_json(value: object, name: str = "") -> object:
    """Every text as one short line, and every list short. A link is dropped rather than cut."""
    if isinstance(value, dict):
        return {key: _bounded_json(one, key) for key, one in value.items()}
    if isinstance(value, list):
        return [_bounded_json(one) for one in value[:MOST_PARTS]]
    if isinstance(value, str) and name.endswith("url"):
        return value if _LINK.fullmatch(value) and value.isprintable() else ""
    return _short(value, _LONGEST_PART) if isinstance(value, str) else value


def _short(text: str, limit: int) -> str:
    is_plain = text.isascii() and text.isprintable()
    line = one_line(text) if is_plain else printable(one_line(storable(text)))
    return line if len(line) <= limit else head(line, limit - 1).rstrip() + "…"
