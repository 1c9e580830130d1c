"""Looking up, on each turn, the orders that a chat has named."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Protocol

from deskwren.config.settings import Settings
from deskwren.knowledge.orders.checks import Checks, OrderCandidate, Problem
from deskwren.knowledge.orders.endpoint import Answer, Endpoint, Miss
from deskwren.knowledge.orders.guesses import Guess, guesses_in
from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.pairs import order_key, pair_of
from deskwren.knowledge.orders.recent_answers import RecentAnswers, Turn, Urgency
from deskwren.knowledge.orders.shapes import loaded_shapes
from deskwren.knowledge.orders.verified import (
    ORDERS_LOOKED_AT,
    bought_orders,
    loaded_order,
    newest_record,
    verified_orders,
)
from deskwren.memory.facts.kinds import CONTACTS, key_of
from deskwren.memory.facts.proposals import Proposal
from deskwren.memory.recorder import Recorder
from deskwren_storage.records import Fact, Kind, Message
from deskwren_storage.repositories.knowledge.order_checks import Verification
from deskwren_storage.repositories.memory.facts import Statement
from deskwren_storage.store import Store, Transaction

_MOST_CHECKED = 10
_MOST_REMEMBERED = 1000
_MESSAGES_GUESSED_IN = 12
_LOOKED_AT = {Kind.ORDER: ORDERS_LOOKED_AT, **dict.fromkeys(CONTACTS, 10)}

_Fetched = tuple[OrderCandidate, Answer]
"""The candidate, with any order that the store has just given, and the endpoint's answer or a failure."""


class LiveStore(Protocol):
    @property
    def hides_old_orders(self) -> bool: ...

    async def load(self, number: str, contacts: Collection[str], deadline: float, *, urgent: bool) -> bool:
        """Store the order if the store has it, and say whether the store answered.

        `deadline` is on the event loop's clock. Only an `urgent` call tries a store that has just failed.
        """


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
    """The keys of the orders that the burst names, or else of the one named last."""
    named: bool = False
    """Whether the burst itself gives an order's number or a contact."""
    guesses: Mapping[Guess, OrderCandidate] = field(default_factory=dict)
    guess_needs_contact: bool = False
    bought: Collection[str] = ()
    """The keys of the orders that a proven contact opens. Naming one uses no try, and is no problem."""
    own_guesses: Sequence[Guess] = ()
    contacts: Sequence[str] = ()
    """The chat's emails and phones, the latest first."""

    def is_urgent(self, candidate: OrderCandidate) -> bool:
        """Whether the customer is trying to open this order now."""
        return (self.named and candidate.key in self.subject) or candidate in self.guesses.values()


class OrderLookup:
    def __init__(
        self, store: Store, settings: Settings, endpoint: Endpoint | None, live: LiveStore | None = None
    ) -> None:
        self._store = store
        self._live = live
        self._shipments_asked: deque[tuple[str, datetime]] = deque(maxlen=_MOST_REMEMBERED)
        self._settings = settings
        self._endpoint = endpoint
        self._answers = RecentAnswers(endpoint, store.clock) if endpoint else None
        self._recorder = Recorder(settings.order_pattern)

    @property
    def asks_servers(self) -> bool:
        """Whether it may find an order that is not stored."""
        return bool(self._endpoint or self._live)

    async def look_up(
        self,
        chat: str,
        facts: Sequence[Fact],
        burst: Sequence[Message],
        asked: bool,
        guard: Callable[[Transaction], None],
    ) -> LookupResult:
        """`asked` says that the burst may be about an order. `guard` may raise to stop a write."""
        has_digit = any(character.isdigit() for message in burst for character in message.text)
        if not (has_digit or any(fact.kind in _LOOKED_AT for fact in facts)):
            return LookupResult()
        # With the shop's own pattern, the rules have found every order number already.
        shapes = set() if self._settings.order_pattern else await loaded_shapes(self._store)
        plan = await self._store.read_inline(lambda tx: self._plan(tx, chat, facts, burst, asked, shapes))
        checks, shown = plan.checks, plan.shown
        deadline = asyncio.get_running_loop().time() + self._settings.order_seconds
        fetch = partial(self._fetch, (chat, burst[-1].id if burst else 0), plan, deadline)
        await _check(plan.candidates, checks, fetch)
        # Guesses get only the tries that the labelled numbers have left.
        await _check(list(plan.guesses.values()), checks, fetch)
        matched = [guess for guess in plan.guesses if guess.key in checks.opened] + [*plan.own_guesses]
        if checks.changed or matched:
            shown = await self._store.write(partial(self._store_checks, chat, checks, matched, guard))
        if asked and await self._load_shipments(shown, plan.contacts, deadline):
            shown = await self._store.read(lambda tx: verified_orders(tx, chat))
        # A guess is never the subject, so nothing is said of one that missed.
        subject = plan.subject if asked and (plan.named or not matched) else ()
        problems = [
            checks.problems[key] for key in subject if key in checks.problems and key not in plan.bought
        ]
        if asked and plan.guess_needs_contact:
            problems.append(Problem.NEEDS_CONTACT)
        problem = max(problems, key=list(Problem).index, default=None)
        # A wrong contact gets this answer too, or the two would tell which numbers exist.
        if problem is Problem.NO_MATCH and self._live and self._live.hides_old_orders:
            problem = Problem.NO_RECENT_MATCH
        return LookupResult(tuple(shown), problem)

    async def look_up_for_staff(self, number: str) -> LookupResult:
        """The orders with this number, whoever placed them. No chat is given them."""
        key = order_key(number)
        deadline = asyncio.get_running_loop().time() + self._settings.order_seconds
        answer = await self._endpoint.fetch(number, deadline) if self._endpoint else Miss.UNKNOWN
        if self._live and not await self._live.load(number, (), deadline, urgent=True):
            answer = Miss.FAILED if isinstance(answer, Miss) else answer
        records = await self._store.read(lambda tx: tx.orders.known_as(key))
        return LookupResult(
            [Order.of(one) for one in (records if isinstance(answer, Miss) else [answer])],
            Problem.UNAVAILABLE if answer is Miss.FAILED else None,
        )

    def _plan(
        self,
        tx: Transaction,
        chat: str,
        facts: Sequence[Fact],
        burst: Sequence[Message],
        asked: bool,
        shapes: Collection[str],
    ) -> _Plan:
        shown = verified_orders(tx, chat)
        checks = Checks(chat, tx.order_checks.tries(chat), tx.now.astimezone(self._settings.timezone))
        if not (self._answers or self._live or tx.orders.any()):
            return _Plan(shown, checks)
        current = {(fact.kind, key_of(fact.kind, fact.value)) for fact in facts if fact.current}
        known = tx.facts.latest(chat, _LOOKED_AT)
        stated = [one for one in known if (one.kind, one.key) in current]
        in_burst = {message.id for message in burst}
        numbers = [one for one in stated if one.kind is Kind.ORDER]
        contacts = [one for one in stated if one.kind is not Kind.ORDER]
        named = [one for one in numbers if one.place.id in in_burst]
        gives_contact = any(one.place.id in in_burst for one in contacts)
        active = asked or gives_contact or bool(named)

        bought = bought_orders(tx, chat)
        guesses = _guesses(tx, chat, known, in_burst, gives_contact, shapes) if shapes else []
        plan = _Plan(
            shown,
            checks,
            guesses=_worth_trying(
                tx, [one for one in guesses if one.key not in bought], contacts, checks, in_burst
            ),
            guess_needs_contact=not contacts and any(one.message.id in in_burst for one in guesses),
            bought=bought.keys(),
            contacts=[one.value for one in contacts],
            own_guesses=[one for one in guesses if one.key in bought and one.message.id in in_burst],
        )
        if self._answers and not active:
            return plan

        imported = tx.order_checks.imported([one.place.id for one in stated])
        subject = named or numbers[:1]
        # Old numbers must not use up the tries of a customer who is asking about something new.
        may_count = named or [
            one for one in numbers if one in subject or (gives_contact and one.place.id not in imported)
        ]
        verified = tx.order_checks.verified(chat)
        candidates = []
        for number in (named or numbers)[:_MOST_CHECKED]:
            candidate = _candidate(tx, number, contacts, imported, verified.get(number.key))
            if number.key in bought:
                candidate = replace(candidate, imported=frozenset(candidate.pairs))
            if not (active and number in may_count):
                free = [pair for pair in candidate.pairs if checks.is_free(candidate, pair)]
                candidate = replace(candidate, pairs=free)
            if self._answers if candidate.verified else candidate.pairs:
                candidates.append(candidate)
            elif not (candidate.verified or contacts):
                checks.problems[number.key] = Problem.NEEDS_CONTACT
        keys = [one.key for one in subject]
        return replace(plan, candidates=candidates, subject=keys, named=gives_contact or bool(named))

    async def _fetch(self, turn: Turn, plan: _Plan, deadline: float, candidate: OrderCandidate) -> _Fetched:
        answer = await self._ask_endpoint(turn, plan, deadline, candidate)
        if answer is not Miss.UNKNOWN or candidate.loaded or candidate.verified:
            return candidate, answer
        return await self._ask_store(plan, deadline, candidate)

    async def _ask_endpoint(
        self, turn: Turn, plan: _Plan, deadline: float, candidate: OrderCandidate
    ) -> Answer:
        if self._answers is None:
            return Miss.UNKNOWN
        if plan.is_urgent(candidate):
            urgency = Urgency.NOW
        elif candidate.key in plan.subject and candidate.verified:
            urgency = Urgency.UNLESS_FAILING
        else:
            urgency = Urgency.IF_OLD
        return await self._answers.fetch(turn, candidate.number, urgency, deadline)

    async def _ask_store(self, plan: _Plan, deadline: float, candidate: OrderCandidate) -> _Fetched:
        """Only for a number that is not stored, and a pair that uses a try. So each pair asks once."""
        if self._live is None or all(plan.checks.is_free(candidate, pair) for pair in candidate.pairs):
            return candidate, Miss.UNKNOWN
        key, urgent = candidate.key, plan.is_urgent(candidate)
        is_stored = await self._store.read(lambda tx: tx.orders.known_as(key))
        if not (is_stored or await self._live.load(candidate.number, plan.contacts, deadline, urgent=urgent)):
            return candidate, Miss.FAILED
        loaded = await self._store.read(lambda tx: loaded_order(tx, key, candidate.pairs))
        return replace(candidate, loaded=loaded), Miss.UNKNOWN

    async def _load_shipments(self, shown: Sequence[Order], contacts: Sequence[str], deadline: float) -> bool:
        """A first or full sync may leave out older orders' shipments. Say whether any were asked for."""
        lacking = [one for one in shown if one.store_id and not one.reports_tracking]
        answered = False
        for order in (one for one in lacking if (one.store_id, one.loaded_at) not in self._shipments_asked):
            if self._live and await self._live.load(order.number, contacts, deadline, urgent=False):
                self._shipments_asked.append((order.store_id, order.loaded_at))
                answered = True
        return answered

    def _store_checks(
        self,
        chat: str,
        checks: Checks,
        matched: Sequence[Guess],
        guard: Callable[[Transaction], None],
        tx: Transaction,
    ) -> list[Order]:
        guard(tx)
        for guess in reversed(matched):
            self._recorder.accept(tx, chat, [Proposal(Kind.ORDER, guess.number)], [guess.message])
        for key in checks.withdrawn:
            tx.order_checks.withdraw(chat, key)
        contacts = tx.facts.latest(chat, {kind: _LOOKED_AT[kind] for kind in CONTACTS})
        for key, verification in checks.opened.items():
            kinds = (one.kind for one in contacts if pair_of(key, (one.kind, one.key)) == verification.pair)
            tx.order_checks.verify(chat, key, replace(verification, proof=next(kinds, verification.proof)))
        tx.order_checks.add_tries(chat, checks.unmatched, certain=True)
        tx.order_checks.add_tries(chat, checks.unsure, certain=False)
        return verified_orders(tx, chat)


async def _check(
    waiting: Sequence[OrderCandidate], checks: Checks, fetch: Callable[[OrderCandidate], Awaitable[_Fetched]]
) -> None:
    while waiting:
        admitted, waiting = checks.admit(waiting)
        for candidate, answer in await asyncio.gather(*map(fetch, admitted)):
            checks.settle(candidate, answer)


@asynccontextmanager
async def open_order_lookup(
    store: Store, settings: Settings, live: LiveStore | None = None
) -> AsyncIterator[OrderLookup]:
    endpoint = Endpoint(settings, store.clock) if settings.order_url else None
    try:
        yield OrderLookup(store, settings, endpoint, live)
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
    loaded = loaded_order(tx, number.key, [*pairs, *([verified.pair] if verified else [])])
    still_open = verified if verified and newest_record(verified, loaded) else None
    return OrderCandidate(number.key, number.value, list(pairs), free, loaded, still_open)


def _guesses(
    tx: Transaction,
    chat: str,
    known: Sequence[Statement],
    in_burst: Collection[int],
    gives_contact: bool,
    shapes: Collection[str],
) -> list[Guess]:
    """Earlier messages are read too: the contact may come later, and a typo may be mended by an edit."""
    messages = tx.messages.last(chat, _MESSAGES_GUESSED_IN + len(in_burst))
    phones = [one.value for one in known if one.kind is Kind.PHONE]
    guesses = guesses_in(messages, shapes, phones)
    imported = tx.order_checks.imported(list({guess.message.id for guess in guesses}))
    orders = {one.key: one for one in known if one.kind is Kind.ORDER}
    # Tries are forgotten after a day, and an older stray number would then be counted again.
    yesterday = tx.now - timedelta(days=1)

    def is_new(guess: Guess) -> bool:
        message = guess.message
        if fact := orders.get(guess.key):
            # An order that was removed or taken back returns only when it is typed again.
            return message.id in in_burst and (fact.removed or fact.disowned)
        is_recent = gives_contact or (message.at is not None and message.at > yesterday)
        return message.id in in_burst or (is_recent and message.id not in imported)

    return list(filter(is_new, guesses))[:_MOST_CHECKED]


def _worth_trying(
    tx: Transaction,
    guesses: Sequence[Guess],
    contacts: Sequence[Statement],
    checks: Checks,
    in_burst: Collection[int],
) -> dict[Guess, OrderCandidate]:
    """A pair that has been tried is tried again only if the burst repeats its number."""
    candidates = {}
    for guess in guesses:
        pairs = [pair_of(guess.key, (one.kind, one.key)) for one in contacts]
        if pairs := [pair for pair in pairs if guess.message.id in in_burst or not checks.was_tried(pair)]:
            loaded = loaded_order(tx, guess.key, pairs)
            candidates[guess] = OrderCandidate(guess.key, guess.number, pairs, frozenset(), loaded, None)
    return candidates
