"""Looking up, on each turn, the orders that a chat has named."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from deskwren.config.settings import Settings
from deskwren.knowledge.orders.checks import Checks, OrderCandidate, Problem
from deskwren.knowledge.orders.endpoint import Answer, Endpoint, Miss
from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.pairs import pair_of
from deskwren.memory.facts.kinds import CONTACTS, key_of
from deskwren_storage.records import Fact, Kind, Message
from deskwren_storage.repositories.knowledge.order_checks import Verification
from deskwren_storage.repositories.knowledge.orders import OrderRecord
from deskwren_storage.repositories.memory.facts import Statement
from deskwren_storage.store import Store, Transaction

MOST_SHOWN = 5
ORDERS_LOOKED_AT = 100
_MOST_CHECKED = 10
_LOOKED_AT = {Kind.ORDER: ORDERS_LOOKED_AT, **dict.fromkeys(CONTACTS, 10)}


def verified_orders(tx: Transaction, chat: str) -> list[Order]:
    """The chat's verified orders, the latest named first, without any that the customer took back."""
    verified = tx.order_checks.verified(chat)
    orders: list[Order] = []
    for stated in tx.facts.latest(chat, {Kind.ORDER: ORDERS_LOOKED_AT}) if verified else ():
        if stated.key not in verified or stated.disowned or stated.removed:
            continue
        if record := _newest_record(verified[stated.key], tx.orders.find(stated.key)):
            orders.append(Order.of(record))
        if len(orders) == MOST_SHOWN:
            break
    return orders


def _newest_record(verification: Verification, loaded: OrderRecord | None) -> OrderRecord | None:
    """Only a record that the verified pair still opens: with another contact it may be someone else's."""
    records = [one for one in (verification.fetched, loaded) if one and verification.pair in one.pairs]
    return max(records, key=lambda record: record.at, default=None)


@dataclass(frozen=True, slots=True)
class LookupResult:
    orders: Sequence[Order] = ()
    problem: Problem | None = None
    """Why an order that was asked about is missing, or could not be brought up to date."""


@dataclass(frozen=True, slots=True)
class _Plan:
    shown: Sequence[Order]
    checks: Checks
    candidates: Sequence[OrderCandidate] = ()
    subject: Sequence[str] = ()
    """The keys of the orders that the burst is about."""


class OrderLookup:
    def __init__(self, store: Store, settings: Settings, endpoint: Endpoint | None) -> None:
        self._store = store
        self._settings = settings
        self._endpoint = endpoint

    async def look_up(
        self,
        chat: str,
        facts: Sequence[Fact],
        burst: Sequence[Message],
        asked: bool,
        guard: Callable[[Transaction], None],
    ) -> LookupResult:
        """`asked` says that the burst is about an order. `guard` may raise to stop a write."""
        if not any(fact.kind is Kind.ORDER for fact in facts):
            return LookupResult()
        plan = await self._store.read(lambda tx: self._plan(tx, chat, facts, burst, asked))
        checks, shown = plan.checks, plan.shown
        await self._check(plan.candidates, checks)
        if checks.changed:
            shown = await self._store.write(lambda tx: _store_checks(tx, chat, checks, guard))
        problems = [checks.problems[key] for key in plan.subject if asked and key in checks.problems]
        return LookupResult(tuple(shown), max(problems, key=list(Problem).index, default=None))

    def _plan(
        self, tx: Transaction, chat: str, facts: Sequence[Fact], burst: Sequence[Message], asked: bool
    ) -> _Plan:
        shown = verified_orders(tx, chat)
        checks = Checks(chat, tx.order_checks.tries(chat), tx.now.astimezone(self._settings.timezone))
        if not (self._endpoint or tx.orders.any()):
            return _Plan(shown, checks)
        current = {(fact.kind, key_of(fact.kind, fact.value)) for fact in facts if fact.current}
        stated = [one for one in tx.facts.latest(chat, _LOOKED_AT) if (one.kind, one.key) in current]
        in_burst = {message.id for message in burst}
        active = asked or any(one.place.id in in_burst for one in stated)
        if self._endpoint and not active:
            return _Plan(shown, checks)

        numbers = [one for one in stated if one.kind is Kind.ORDER]
        contacts = [one for one in stated if one.kind is not Kind.ORDER]
        imported = tx.order_checks.imported([one.place.id for one in stated])
        named = [one for one in numbers if one.place.id in in_burst]
        subject = named or numbers[:1]
        # Old numbers must not use up the tries of a customer who is asking about a new one.
        may_count = named or [one for one in numbers if one in subject or one.place.id not in imported]
        verified = tx.order_checks.verified(chat)
        candidates = []
        for number in (named or numbers)[:_MOST_CHECKED]:
            candidate = _candidate(tx, number, contacts, imported, verified.get(number.key))
            if not (active and number in may_count):
                free = [pair for pair in candidate.pairs if checks.is_free(candidate, pair)]
                candidate = replace(candidate, pairs=free)
            if self._endpoint if candidate.verified else candidate.pairs:
                candidates.append(candidate)
            elif not (candidate.verified or contacts):
                checks.problems[number.key] = Problem.NEEDS_CONTACT
        return _Plan(shown, checks, candidates, [one.key for one in subject])

    async def _check(self, waiting: Sequence[OrderCandidate], checks: Checks) -> None:
        deadline = asyncio.get_running_loop().time() + self._settings.order_seconds
        while waiting:
            admitted, waiting = checks.admit(waiting)
            answers = await asyncio.gather(*(self._fetch(one.number, deadline) for one in admitted))
            for candidate, answer in zip(admitted, answers, strict=True):
                checks.settle(candidate, answer)

    async def _fetch(self, number: str, deadline: float) -> Answer:
        return await self._endpoint.fetch(number, deadline) if self._endpoint else Miss.UNKNOWN


@asynccontextmanager
async def open_order_lookup(store: Store, settings: Settings) -> AsyncIterator[OrderLookup]:
    endpoint = Endpoint(settings, store.clock) if settings.order_url else None
    try:
        yield OrderLookup(store, settings, endpoint)
    finally:
        if endpoint:
            await endpoint.close()


def _candidate(
    tx: Transaction,
    number: Statement,
    contacts: Sequence[Statement],
    imported: set[int],
    verified: Verification | None,
) -> OrderCandidate:
    pairs = {pair_of(number.key, (one.kind, one.key)): one for one in contacts}
    free = frozenset(pair for pair, one in pairs.items() if {number.place.id, one.place.id} <= imported)
    loaded = tx.orders.find(number.key)
    still_open = verified if verified and _newest_record(verified, loaded) else None
    return OrderCandidate(number.key, number.value, list(pairs), free, loaded, still_open)


def _store_checks(
    tx: Transaction, chat: str, checks: Checks, guard: Callable[[Transaction], None]
) -> list[Order]:
    guard(tx)
    for key in checks.withdrawn:
        tx.order_checks.withdraw(chat, key)
    for key, verification in checks.opened.items():
        tx.order_checks.verify(chat, key, verification)
    tx.order_checks.add_tries(chat, checks.unmatched, certain=True)
    tx.order_checks.add_tries(chat, checks.unsure, certain=False)
    return verified_orders(tx, chat)
