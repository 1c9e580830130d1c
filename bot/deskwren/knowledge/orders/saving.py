"""The one way by which orders are stored and deleted, whether a file, a sync or a live lookup read them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time

from deskwren.knowledge.orders.buyers import buyer_hashes
from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.pairs import contacts_in, order_key, pair_of
from deskwren.knowledge.orders.shapes import shapes_of
from deskwren_storage.repositories.knowledge.orders import OrderRecord
from deskwren_storage.store import Transaction


@dataclass(frozen=True, slots=True)
class OrderContacts:
    """An order's emails and phones as its source writes them. Only hashes of them are stored."""

    buyer: Sequence[str | None] = ()
    recipient: Sequence[str | None] = ()
    """These open the order together with its number, but are not the buyer's: it may be a gift."""
    country: str | None = None
    """The buyer's, such as GB, which gives a phone its country code if it is written without one."""


def order_record(order: Order, contacts: OrderContacts, secret: str) -> OrderRecord:
    """`secret` is `tx.orders.secret()`."""
    written = filter(None, (*contacts.buyer, *contacts.recipient))
    found = {contact for text in written for contact in contacts_in(text)}
    pairs = [pair_of(order_key(one), each) for one in (order.number, *order.other_numbers) for each in found]
    buyers = [one for text in contacts.buyer for one in buyer_hashes(secret, text or "", contacts.country)]
    return hashed_record(order, pairs, buyers)


def hashed_record(order: Order, pairs: Iterable[str], buyers: Iterable[str]) -> OrderRecord:
    key, placed = order.key, order.placed_at
    if placed is not None and not isinstance(placed, datetime):
        placed = datetime.combine(placed, time(), UTC)
    return OrderRecord(
        *(key, order.details, frozenset(pairs), order.loaded_at, order.reports_tracking),
        progress=order.progress,
        other_keys=frozenset(map(order_key, order.other_numbers)) - {"", key},
        buyers=frozenset(buyers),
        store_id=order.store_id or None,
        placed_at=placed,
    )


def save_orders(
    tx: Transaction, records: Sequence[OrderRecord], deleted: Collection[str] = (), *, load: int | None = None
) -> None:
    """Store each order in place of any with its number or store id. `deleted` has the store ids of others.

    A sync or a live lookup gives no `load`, and its batch is seen when the transaction commits. A file's
    batches name their load, and none is seen until `finish_load`. So whatever must happen when an order
    has changed belongs in `_orders_changed`, which both reach in the transaction that shows the change.
    """
    records = list({record.key: record for record in records}.values())
    into = tx.orders.synced_load() if load is None else load
    if load is None:
        store_ids = [*deleted, *(one.store_id for one in records if one.store_id)]
        keys = {*tx.orders.keys_of(store_ids), *(one.key for one in records)}
        tx.orders.delete(list(keys))
    tx.orders.add(into, records)
    tx.orders.add_shapes(into, shapes_of(key for one in records for key in (one.key, *one.other_keys)))
    if load is None and keys:
        _orders_changed(tx, keys)


def finish_load(tx: Transaction, load: int) -> None:
    tx.orders.finish_load(load)
    _orders_changed(tx, None)


def _orders_changed(tx: Transaction, keys: Collection[str] | None) -> None:
    """`tx.orders.find` now gives the new version of these orders. After a file, `keys` is None: any."""
    tx.watches.mark_orders_due(keys)
