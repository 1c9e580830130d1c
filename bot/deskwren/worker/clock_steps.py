"""Correcting the stored waits after the wall clock has gone back, whether or not a worker was running."""

import logging
import time

from deskwren.logs import Complaints
from deskwren_storage import claims
from deskwren_storage.claims import Lease
from deskwren_storage.store import Store, Transaction

_complaints = Complaints(logging.getLogger(__name__))


class ClockSteps:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._first_seen: dict[Lease, float] = {}

    async def correct(self) -> None:
        has_future_waits, leases = await self._store.read(_from_the_future)
        # The holder may be alive on a machine whose clock is ahead. It then renews, which makes a new Lease.
        now = time.monotonic()
        self._first_seen = {lease: self._first_seen.get(lease, now) for lease in leases}
        abandoned = [lease for lease, seen in self._first_seen.items() if now - seen > claims.LEASE_SECONDS]

        def write(tx: Transaction) -> None:
            tx.inbox.restart_future_waits()
            tx.outbox.restart_future_waits()
            tx.claims.revoke(abandoned)

        if has_future_waits or abandoned:
            _complaints.say("The clock has gone back, or is behind another worker's: check NTP.")
            await self._store.write(write)


def _from_the_future(tx: Transaction) -> tuple[bool, list[Lease]]:
    return tx.inbox.has_future_waits() or tx.outbox.has_future_waits(), tx.claims.future_leases()
