"""One sync: the changed orders and products, and once a day a pass over everything for deletions."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from typing import TypeVar

from deskwren.knowledge.orders.saving import order_record, save_orders
from deskwren.knowledge.products.product import Product
from deskwren.knowledge.products.saving import only_in_files, save_from_store
from deskwren.knowledge.stores.client import Change, Page, StoreClient, StoreOrder
from deskwren.knowledge.stores.errors import PositionLost, StoreError
from deskwren.knowledge.stores.progress import Pass, Progress, load_progress, save_progress
from deskwren.knowledge.stores.retry import with_retries
from deskwren.text.plurals import counted, first_few
from deskwren.text.sanitize import digest
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from deskwren_storage.repositories.knowledge.orders import OrderRecord
from deskwren_storage.repositories.knowledge.sync import ADDRESS, ItemKind, SyncedItem
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store, Transaction

T = TypeVar("T")

_DAY = timedelta(days=1)
_IDS_AT_ONCE = 500
_DAILY = (Pass.ALL_PRODUCTS, Pass.ORDER_IDS)


@dataclass(slots=True)
class SyncReport:
    orders: int = 0
    products: int = 0
    dropped_orders: int = 0
    dropped_products: int = 0
    errors: list[StoreError] = field(default_factory=list)
    overridden: list[str] = field(default_factory=list)
    """The names of the files' products that the store's have just overridden."""
    only_in_files: list[str] = field(default_factory=list)
    """The names of the files' other products. They come with `overridden`, or from a first or full sync."""

    @property
    def changed(self) -> bool:
        return any((self.orders, self.products, self.dropped_orders, self.dropped_products, self.overridden))

    @property
    def cause(self) -> str:
        return " ".join(dict.fromkeys(map(str, self.errors)))

    def __str__(self) -> str:
        text = f"New or changed: {_both(self.orders, self.products)}."
        if self.dropped_orders or self.dropped_products:
            text += f" Dropped: {_both(self.dropped_orders, self.dropped_products)}."
        return text

    def notes(self) -> list[str]:
        notes = []
        if self.overridden:
            notes.append(
                f"The store overrides {counted(len(self.overridden), 'product')} from files: "
                f"{first_few(self.overridden)}. The files' versions are kept, but not shown."
            )
        if self.only_in_files:
            notes.append(
                f"The bot still shows {counted(len(self.only_in_files), 'product')} from files that the "
                f"store does not have: {first_few(self.only_in_files)}. If one is gone, or has another "
                "name in the store, remove it with `deskwren articles remove SOURCE`. "
                "`deskwren products search` shows its source."
            )
        return notes


def _both(orders: int, products: int) -> str:
    return f"{counted(orders, 'order')} and {counted(products, 'product')}"


class Sync:
    """The caller holds `claim`. A write after it was lost raises `ClaimLost`."""

    def __init__(
        self, store: Store, client: StoreClient, claim: Claim, on_page: Callable[[SyncReport], None]
    ) -> None:
        self._store = store
        self._client = client
        self._claim = claim
        self._on_page = on_page
        self._slices = Slices(store)
        self._report = SyncReport()

    async def run(self, address: str, *, full: bool = False) -> SyncReport:
        """A pass that fails does not stop the other kind's: a scope may be missing for only one."""
        await self._write(partial(_prepare, address, full))
        is_first = not (await self._store.read(lambda tx: load_progress(tx, Pass.PRODUCTS))).current_at
        try:
            # A first pass over the orders can take hours, and unlike a product an order can be looked up.
            passed = [await self._try(self._changed_products), await self._try(self._changed_orders)]
            sweeps = (self._deleted_products, self._deleted_orders)
            for name, sweep, has_passed in zip(_DAILY, sweeps, passed, strict=True):
                if has_passed and await self._store.read(partial(_is_due, name)):
                    await self._try(sweep)
            if passed[0] and (is_first or self._report.overridden):
                self._report.only_in_files = [one.title for one in await self._store.read(only_in_files)]
        finally:
            self._slices.stop()
        return self._report

    async def _try(self, one_pass: Callable[[], Awaitable[None]]) -> bool:
        try:
            await one_pass()
        except StoreError as error:
            self._report.errors.append(error)
            return False
        return True

    async def _changed_orders(self) -> None:
        done = await self._follow(Pass.ORDERS, self._client.changed_orders, self._save_orders)
        at = done.current_at or self._store.clock()
        await self._write(lambda tx: tx.orders.mark_synced(at, self._visible_from(at)))
        await self._write(lambda tx: save_progress(tx, Pass.ORDERS, done))

    async def _changed_products(self) -> None:
        done = await self._follow(Pass.PRODUCTS, self._client.changed_products, self._save_products)
        await self._write(lambda tx: save_progress(tx, Pass.PRODUCTS, done))

    async def _deleted_orders(self) -> None:
        async def mark(ids: Sequence[str]) -> None:
            await self._write(lambda tx: tx.sync.mark(ItemKind.ORDER, ids, _mark(tx, Pass.ORDER_IDS)))

        done = await self._follow(Pass.ORDER_IDS, lambda _, after: self._client.order_ids(after), mark)
        # An order that is about to be hidden may be hidden already, by the store's clock.
        since = self._visible_from(self._store.clock() + _DAY)
        after: str | None = ""
        while after is not None:
            after, dropped = await self._write(partial(_drop_unlisted_orders, after, since, done.number))
            self._report.dropped_orders += dropped
        await self._write(lambda tx: save_progress(tx, Pass.ORDER_IDS, done))

    async def _deleted_products(self) -> None:
        """This reads the products whole, as a store may change a price or a stock with no new time."""
        done = await self._follow(
            Pass.ALL_PRODUCTS,
            lambda _, after: self._client.changed_products(None, after),
            self._save_products,
        )
        known = await self._store.read(
            lambda tx: tx.sync.all(ItemKind.PRODUCT) + tx.sync.all(ItemKind.STORE_NAMES)
        )
        deleted = {one.id for one in known if one.mark < done.number}
        await self._save_products([Change(id, None, None) for id in deleted])
        await self._write(lambda tx: save_progress(tx, Pass.ALL_PRODUCTS, done))

    async def _follow(
        self,
        name: Pass,
        fetch: Callable[[datetime | None, str | None], Awaitable[Page[T]]],
        save: Callable[[Sequence[T]], Awaitable[None]],
    ) -> Progress:
        """Save each page, and then the position. The caller stores the last one, when all else is done."""
        progress = await self._store.read(lambda tx: load_progress(tx, name))
        if progress.after is None:
            progress = progress.begun(self._store.clock())
        while True:
            await self._write(partial(save_progress, name=name, progress=progress))
            try:
                page = await with_retries(partial(fetch, progress.since, progress.after))
                if page.next and page.next == progress.after:
                    raise PositionLost(self._client.name)
            except PositionLost:
                await self._write(partial(save_progress, name=name, progress=replace(progress, after=None)))
                raise
            if page.items:
                await save(page.items)
                self._on_page(self._report)
            times = [one.at for one in page.items if isinstance(one, Change) and one.at]
            progress = progress.advanced(page.next, page.at, times)
            if not page.next:
                return progress

    async def _save_orders(self, changes: Sequence[Change[StoreOrder]]) -> None:
        ids = [one.id for one in changes]
        secret, known = await self._write(lambda tx: (tx.orders.secret(), tx.sync.find(ItemKind.ORDER, ids)))
        hashed = await asyncio.to_thread(_hashed, changes, secret, self._store.clock())
        stored = {(one.id, one.digest) for one in known}
        new = [(item, record) for item, record in hashed if (item.id, item.digest) not in stored]
        gone = [one.id for one in changes if one.value is None]

        def write(tx: Transaction) -> int:
            dropped = len(tx.orders.keys_of(gone))
            save_orders(tx, [record for _, record in new], gone)
            tx.sync.save(ItemKind.ORDER, [item for item, _ in new], _mark(tx, Pass.ORDER_IDS))
            tx.sync.delete(ItemKind.ORDER, gone)
            return dropped

        if new or gone:
            self._report.dropped_orders += await self._write(write)
            self._report.orders += len(new)

    async def _save_products(self, changes: Sequence[Change[Product]]) -> None:
        """An unchanged product is not written, so that the prompt's prefix and its embedding stay."""
        known = {one.id: one for one in await self._store.read(lambda tx: tx.sync.all(ItemKind.PRODUCT))}
        listed = await self._store.read(
            lambda tx: {one.source for one in tx.articles.listed(ArticleKind.PRODUCT)}
        )
        shown = {one.id: one.value for one in changes if one.value}
        items = {id: SyncedItem(id, product.key, digest(repr(product))) for id, product in shown.items()}
        new = [
            id
            for id, product in shown.items()
            if id not in known or known[id].digest != items[id].digest or product.source not in listed
        ]
        gone = {one.id for one in changes} - shown.keys()
        # A handle may have changed, and another product may have taken the old one.
        in_use = {one.key for id, one in (known | items).items() if id not in gone}
        earlier = {known[one.id].key for one in changes if one.id in known}
        names = {one.id: one.names | one.value.names if one.value else one.names for one in changes}
        names = {id: own for id, own in names.items() if own}

        def record(tx: Transaction) -> None:
            mark = _mark(tx, Pass.ALL_PRODUCTS)
            tx.sync.save(ItemKind.PRODUCT, [items[id] for id in new], mark)
            tx.sync.mark(ItemKind.PRODUCT, list(shown), mark)
            tx.sync.delete(ItemKind.PRODUCT, list(gone))
            tx.sync.mark(ItemKind.STORE_NAMES, list(names), mark)
            tx.sync.delete(ItemKind.STORE_NAMES, list(gone - names.keys()))
            tx.claims.require(self._claim)

        products = [shown[id] for id in new]
        saved = await asyncio.to_thread(
            save_from_store, self._slices, products, earlier - in_use, names, record
        )
        self._report.products += len(new)
        self._report.dropped_products += saved.dropped
        self._report.overridden += saved.overridden

    def _visible_from(self, at: datetime) -> datetime | None:
        days = self._client.visible_days
        return None if days is None else at - timedelta(days=days)

    async def _write(self, work: Callable[[Transaction], T]) -> T:
        def with_claim(tx: Transaction) -> T:
            result = work(tx)
            tx.claims.require(self._claim)
            return result

        return await self._store.write(with_claim)


def _prepare(address: str, full: bool, tx: Transaction) -> None:
    """Another store, or `full`, starts every pass afresh. A first sync has nothing to delete for a day."""
    before = tx.sync.get(ADDRESS)
    if before == address and not full:
        return
    tx.sync.set(ADDRESS, address)
    tx.sync.forget_digests()
    for name in Pass:
        checked_at = tx.now if before is None and name in _DAILY else None
        save_progress(tx, name, Progress(number=load_progress(tx, name).number, current_at=checked_at))


def _is_due(name: Pass, tx: Transaction) -> bool:
    last = load_progress(tx, name).current_at
    return last is None or abs(tx.now - last) >= _DAY


def _mark(tx: Transaction, name: Pass) -> int:
    """What is seen bears the number of the latest daily pass, which deletes what bears an earlier one."""
    return load_progress(tx, name).number


def _hashed(
    changes: Sequence[Change[StoreOrder]], secret: str, now: datetime
) -> list[tuple[SyncedItem, OrderRecord]]:
    hashed = []
    for change in changes:
        if change.value:
            order = replace(change.value.order, loaded_at=now, store_id=change.id)
            record = order_record(order, change.value.contacts, secret)
            content = (change.at, record.details, record.progress, sorted(record.pairs | record.buyers))
            hashed.append((SyncedItem(change.id, "", digest(repr(content))), record))
    return hashed


def _drop_unlisted_orders(
    after: str, since: datetime | None, mark: int, tx: Transaction
) -> tuple[str | None, int]:
    """Look at the next few stored orders. Return the id to go on from, and how many were dropped."""
    ids = tx.orders.store_ids_after(after, _IDS_AT_ONCE, since)
    listed = {one.id for one in tx.sync.find(ItemKind.ORDER, ids) if one.mark >= mark}
    if gone := [id for id in ids if id not in listed]:
        save_orders(tx, [], gone)
        tx.sync.delete(ItemKind.ORDER, gone)
    return ids[-1] if ids else None, len(gone)
