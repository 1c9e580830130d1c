"""Asking the store for one order during a turn, for a customer who is ahead of the sync."""

import asyncio
import logging
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from deskwren.knowledge.orders.saving import order_record, save_orders
from deskwren.knowledge.stores.client import Change, StoreClient, StoreOrder
from deskwren.knowledge.stores.errors import StoreError, StoreThrottled
from deskwren.telemetry.logs import ThrottledLogger
from deskwren_storage.store import Store, Transaction

_FAILURE_KEPT_FOR = timedelta(minutes=1)
_LONGEST_THROTTLE_SECONDS = 300

log = logging.getLogger(__name__)


class LiveOrders:
    def __init__(self, store: Store, client: StoreClient) -> None:
        self._store = store
        self._client = client
        self._failing_until = self._throttled_until = store.clock()
        self._log = ThrottledLogger(log)

    @property
    def hides_old_orders(self) -> bool:
        return self._client.visible_days is not None

    async def load(self, number: str, contacts: Collection[str], deadline: float, *, urgent: bool) -> bool:
        now = self._store.clock()
        if now < self._throttled_until or (now < self._failing_until and not urgent):
            return False
        try:
            async with asyncio.timeout_at(deadline):
                found = await self._client.find_order(number, contacts)
        except TimeoutError:
            return self._failed(f"{self._client.name} did not answer within DESKWREN_ORDER_SECONDS.")
        except StoreError as error:
            if isinstance(error, StoreThrottled):
                self._throttled_until = now + timedelta(seconds=min(error.seconds, _LONGEST_THROTTLE_SECONDS))
            return self._failed(str(error))
        self._failing_until = now
        if found:
            await self._store.write(partial(_save, found, now))
        return True

    def _failed(self, cause: str) -> bool:
        self._failing_until = self._store.clock() + _FAILURE_KEPT_FOR
        self._log.warning(f"An order could not be looked up. {cause}")
        return False


def _save(found: Change[StoreOrder], asked_at: datetime, tx: Transaction) -> None:
    if found.value is None:
        save_orders(tx, [], [found.id])
        return
    order = replace(found.value.order, loaded_at=asked_at, store_id=found.id)
    # This takes the sync's lock, and a sync may have stored a later version while the store was answering.
    tx.orders.synced_load()
    if not ((stored := tx.orders.find(order.key)) and stored.at > asked_at):
        save_orders(tx, [order_record(order, found.value.contacts, tx.orders.secret())])
