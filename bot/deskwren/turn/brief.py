"""All that a reply is made from, gathered before the model is called."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from deskwren.cues import has_cue
from deskwren.knowledge.articles import Passage, relevant_passages
from deskwren.knowledge.orders import Lookup, OrderBook
from deskwren.language import choose_language
from deskwren.memory.bank import Context, MemoryBank
from deskwren.settings import Settings
from deskwren.turn.burst import Burst
from deskwren.turn.limits import may_spend
from deskwren_storage.records import Fact, Kind
from deskwren_storage.store import Transaction

_NO_ORDERS = Lookup((), None)


@dataclass(frozen=True, slots=True)
class Brief:
    burst: Burst
    context: Context
    passages: list[Passage]
    may_spend: bool = True
    """False once the day's token budget is spent."""
    lookup: Lookup = _NO_ORDERS

    @property
    def just_given(self) -> list[Fact]:
        times = {message.at for message in self.burst.messages}
        return [fact for fact in self.context.facts if fact.at in times]

    @property
    def language(self) -> str:
        newest = [message.text for message in reversed(self.burst.messages) if message.by_customer]
        return choose_language(newest + self.context.customer_words, self.burst.contact.language)


@dataclass(frozen=True, slots=True)
class Briefing:
    settings: Settings
    bank: MemoryBank
    orders: OrderBook

    def read(self, tx: Transaction, burst: Burst) -> Brief:
        """All that needs no network. The burst's messages are already stored."""
        context = self.bank.context(tx, burst.chat, burst.messages)
        passages = [] if burst.wordless else relevant_passages(tx, burst.text)
        return Brief(burst, context, passages, may_spend(self.settings, tx))

    async def with_orders(self, brief: Brief, guard: Callable[[Transaction], None]) -> Brief:
        burst = brief.burst
        gave_key = any(fact.kind in (Kind.ORDER, Kind.EMAIL, Kind.PHONE) for fact in brief.just_given)
        asked = gave_key or has_cue("order_status", burst.text)
        lookup = await self.orders.look_up(burst.chat, brief.context.facts, burst.messages, asked, guard)
        return replace(brief, lookup=lookup)
