"""All that a reply is made from, gathered before the model is called."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from deskwren.config.settings import Settings
from deskwren.knowledge.articles import Passage, relevant_passages
from deskwren.knowledge.orders import LookupResult, OrderLookup
from deskwren.language.detect import choose_language
from deskwren.language.intents import has_cue
from deskwren.memory.service import MemoryContext, MemoryService
from deskwren.turn.burst import Burst
from deskwren.turn.limits import may_spend
from deskwren_storage.records import Fact, Kind
from deskwren_storage.store import Transaction

_NO_ORDERS = LookupResult((), None)


@dataclass(frozen=True, slots=True)
class TurnContext:
    burst: Burst
    memory: MemoryContext
    passages: list[Passage]
    may_spend: bool = True
    """False once the day's token budget is spent."""
    lookup: LookupResult = _NO_ORDERS

    @property
    def just_given(self) -> list[Fact]:
        times = {message.at for message in self.burst.messages}
        return [fact for fact in self.memory.facts if fact.at in times]

    @property
    def language(self) -> str:
        newest = [message.text for message in reversed(self.burst.messages) if message.by_customer]
        return choose_language(newest + self.memory.customer_words, self.burst.contact.language)


@dataclass(frozen=True, slots=True)
class ContextBuilder:
    settings: Settings
    memory: MemoryService
    orders: OrderLookup

    def read(self, tx: Transaction, burst: Burst) -> TurnContext:
        """All that needs no network. The burst's messages are already stored."""
        context = self.memory.context(tx, burst.chat, burst.messages)
        passages = [] if burst.wordless else relevant_passages(tx, burst.text)
        return TurnContext(burst, context, passages, may_spend(self.settings, tx))

    async def with_orders(self, turn: TurnContext, guard: Callable[[Transaction], None]) -> TurnContext:
        burst = turn.burst
        gave_key = any(fact.kind in (Kind.ORDER, Kind.EMAIL, Kind.PHONE) for fact in turn.just_given)
        asked = gave_key or has_cue("order_status", burst.text)
        lookup = await self.orders.look_up(burst.chat, turn.memory.facts, burst.messages, asked, guard)
        return replace(turn, lookup=lookup)
