"""The orders that a chat has opened, as they stand now."""

from deskwren.knowledge.orders.order import Order
from deskwren_storage.order_checks import Verification
from deskwren_storage.orders import OrderRecord
from deskwren_storage.records import Kind
from deskwren_storage.store import Transaction

MOST_SHOWN = 5
ORDERS_LOOKED_AT = 100


def verified_orders(tx: Transaction, chat: str) -> list[Order]:
    """The one that the customer named last comes first. One that they have taken back is left out."""
    verified = tx.order_checks.verified(chat)
    orders: list[Order] = []
    for stated in tx.facts.latest(chat, {Kind.ORDER: ORDERS_LOOKED_AT}) if verified else ():
        if stated.key not in verified or stated.disowned or stated.removed:
            continue
        if record := newest(verified[stated.key], tx.orders.find(stated.key)):
            orders.append(Order.of(record))
        if len(orders) == MOST_SHOWN:
            break
    return orders


def newest(verification: Verification, loaded: OrderRecord | None) -> OrderRecord | None:
    """A number that has been loaded again with another contact may be another person's order."""
    records = [one for one in (verification.fetched, loaded) if one and verification.pair in one.pairs]
    return max(records, key=lambda record: record.at, default=None)
