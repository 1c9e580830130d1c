"""The rules by which a pair opens an order, and by which a miss is counted. They do no input or output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from deskwren.knowledge.orders.endpoint import Answer, Miss
from deskwren_storage.repositories.knowledge.order_checks import Try, Verification, try_hash
from deskwren_storage.repositories.knowledge.orders import OrderRecord

TRIES_A_DAY = 5


class Problem(StrEnum):
    NEEDS_CONTACT = "needs_contact"
    NO_MATCH = "no_match"
    NO_RECENT_MATCH = "no_recent_match"
    """No match, in a store that hides its older orders."""
    TOO_MANY_TRIES = "too_many_tries"
    UNAVAILABLE = "unavailable"


@dataclass(frozen=True, slots=True)
class OrderCandidate:
    """An order number that the chat has given."""

    key: str
    number: str
    pairs: Sequence[str]
    """The hashes of the number with each of the chat's contacts, the latest first."""
    imported: frozenset[str]
    """The pairs that use no try: both halves came from an import, or a proven contact opens the order."""
    loaded: OrderRecord | None
    verified: Verification | None


class Checks:
    """One turn's checks of orders, and the results that must be stored."""

    def __init__(self, chat: str, tries: Mapping[str, Try], now: datetime) -> None:
        """`now` is in the shop's time zone."""
        today = [one for one in tries.values() if one.at.astimezone(now.tzinfo).date() == now.date()]
        self._chat, self._tries = chat, tries
        self._left = TRIES_A_DAY - sum(one.certain for one in today)
        self._left_in_outage = TRIES_A_DAY - sum(not one.certain for one in today)
        self.opened: dict[str, Verification] = {}
        self.withdrawn: list[str] = []
        self.unmatched: list[str] = []
        self.unsure: list[str] = []
        self.problems: dict[str, Problem] = {}

    @property
    def changed(self) -> bool:
        return bool(self.opened or self.withdrawn or self.unmatched or self.unsure)

    def is_free(self, candidate: OrderCandidate, pair: str) -> bool:
        """Whether checking this pair uses none of the day's tries."""
        tried = self._tries.get(try_hash(self._chat, pair))
        return pair in candidate.imported or bool(tried and tried.certain)

    def was_tried(self, pair: str) -> bool:
        return try_hash(self._chat, pair) in self._tries

    def admit(self, waiting: Sequence[OrderCandidate]) -> tuple[list[OrderCandidate], list[OrderCandidate]]:
        """Split into those to check now, which fit the tries left even if all miss, and the rest."""
        admitted, rest, left = [], [], self._left
        for candidate in waiting:
            new = [pair for pair in candidate.pairs if not self.is_free(candidate, pair)]
            if candidate.verified or len(new) <= max(left, 0):
                admitted.append(candidate)
                left -= 0 if candidate.verified else len(new)
            elif left < self._left:
                # Those ahead of it may match, and so give their tries back.
                rest.append(candidate)
            else:
                self.problems[candidate.key] = Problem.TOO_MANY_TRIES
                barred = new[max(left, 0) :]
                if pairs := [pair for pair in candidate.pairs if pair not in barred]:
                    admitted.append(replace(candidate, pairs=pairs))
                    left = min(left, 0)
        return admitted, rest

    def settle(self, candidate: OrderCandidate, answer: Answer) -> None:
        if candidate.verified:
            self._refresh(candidate.key, candidate.verified, answer)
        elif answer is Miss.FAILED:
            self._try_in_outage(candidate)
        elif not self._open(candidate, candidate.pairs, answer if isinstance(answer, OrderRecord) else None):
            counted = [pair for pair in candidate.pairs if not self.is_free(candidate, pair)]
            self.unmatched += counted
            self._left -= len(counted)
            self.problems.setdefault(candidate.key, Problem.NO_MATCH)

    def _open(self, candidate: OrderCandidate, pairs: Sequence[str], fetched: OrderRecord | None) -> bool:
        record = fetched or candidate.loaded
        pair = next((pair for pair in pairs if record and pair in record.pairs), None)
        if pair:
            self.opened[candidate.key] = Verification(pair, fetched)
            self.problems.pop(candidate.key, None)
        return pair is not None

    def _try_in_outage(self, candidate: OrderCandidate) -> None:
        """Check the loaded orders instead, under a separate limit that keeps guesses from being endless."""
        old = [pair for pair in candidate.pairs if pair in candidate.imported or self.was_tried(pair)]
        new = [pair for pair in candidate.pairs if pair not in old][: max(self._left_in_outage, 0)]
        if not self._open(candidate, old + new, None):
            self.unsure += new
            self._left_in_outage -= len(new)
            self.problems.setdefault(candidate.key, Problem.UNAVAILABLE)

    def _refresh(self, key: str, verified: Verification, answer: Answer) -> None:
        if answer is Miss.FAILED:
            self.problems[key] = Problem.UNAVAILABLE
        elif isinstance(answer, OrderRecord) and verified.pair in answer.pairs:
            self.opened[key] = replace(verified, fetched=answer)
        elif isinstance(answer, OrderRecord):
            self.withdrawn.append(key)
            self.problems[key] = Problem.NO_MATCH
