"""The endpoint's recent answers, so that checking orders on every turn costs the shop few requests."""

from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from deskwren.knowledge.orders.endpoint import Answer, Endpoint, Miss
from deskwren.knowledge.orders.pairs import order_key
from deskwren_storage.store import Clock

_KEPT_FOR = timedelta(minutes=5)
_FAILURE_KEPT_FOR = timedelta(minutes=1)
_MOST_KEPT = 2000

Turn = tuple[str, int]
"""The chat, and the id of the last message that is being answered."""


class Urgency(Enum):
    """When the endpoint is asked again about a number. It is never asked twice in one turn."""

    NOW = auto()
    UNLESS_FAILING = auto()
    IF_OLD = auto()


class _Kept(NamedTuple):
    answer: Answer
    turn: Turn
    at: datetime


class RecentAnswers:
    def __init__(self, endpoint: Endpoint, clock: Clock) -> None:
        self._endpoint = endpoint
        self._clock = clock
        self._kept: dict[tuple[str, str], _Kept] = {}

    async def fetch(self, turn: Turn, number: str, urgency: Urgency, deadline: float) -> Answer:
        key = (turn[0], order_key(number))
        if (kept := self._kept.get(key)) and self._serves(kept, turn, urgency):
            return kept.answer
        answer = await self._endpoint.fetch(number, deadline)
        self._kept.pop(key, None)
        self._kept[key] = _Kept(answer, turn, self._clock())
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return answer

    def _serves(self, kept: _Kept, turn: Turn, urgency: Urgency) -> bool:
        failed = kept.answer is Miss.FAILED
        if self._clock() - kept.at >= (_FAILURE_KEPT_FOR if failed else _KEPT_FOR):
            return False
        return kept.turn == turn or urgency is Urgency.IF_OLD or (failed and urgency is not Urgency.NOW)
