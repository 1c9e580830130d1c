"""What the sync, the live lookup and `doctor` need from a store. Every method may raise a `StoreError`."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, NamedTuple, Protocol, TypeVar

from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.saving import OrderContacts
from deskwren.knowledge.products.product import Product

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class StoreOrder:
    order: Order
    contacts: OrderContacts


@dataclass(frozen=True, slots=True)
class Change(Generic[T]):
    id: str
    """The store's own id, which stays when a number or a handle changes."""
    at: datetime | None
    """When it last changed, by the store's clock."""
    value: T | None
    """None for what no customer may see: a product that is not published, or an order in the trash."""
    names: frozenset[str] = frozenset()
    """A product's, from `names_of`. Even if it is not published, they override a file's product."""


@dataclass(frozen=True, slots=True)
class Page(Generic[T]):
    items: Sequence[T]
    next: str | None
    """What to pass as `after` for the next page, or None on the last. It must work in a later process."""
    at: datetime
    """When the store answered, by its own clock."""


class Check(NamedTuple):
    ok: bool
    text: str


class StoreClient(Protocol):
    """Following `next` to the end misses nothing that stayed unchanged meanwhile, whatever else changed.

    Repeats do no harm, and what changes during a pass is read by the next one.
    """

    name: str

    @property
    def visible_days(self) -> int | None:
        """Older orders may be absent though they exist. None if the store shows all."""

    async def changed_orders(self, since: datetime | None, after: str | None) -> Page[Change[StoreOrder]]:
        """Those changed at `since` or later, to the second. With no `since`, all."""

    async def changed_products(self, since: datetime | None, after: str | None) -> Page[Change[Product]]:
        """As for orders, and with the unpublished ones."""

    async def order_ids(self, after: str | None) -> Page[str]:
        """Of all orders that are not deleted."""

    async def find_order(self, number: str, contacts: Collection[str]) -> Change[StoreOrder] | None:
        """The order with exactly this number. `contacts` only help to find it: the caller verifies them."""

    async def self_test(self) -> list[Check]:
        """Whether the keys open all that is needed. A failed check names the cause and the remedy."""

    async def close(self) -> None: ...
