"""All that a reply is made from, gathered before the model is called."""

from collections.abc import Callable
from dataclasses import dataclass

from deskwren.cues import has_cue
from deskwren.knowledge.articles import Passage, relevant_passages
from deskwren.knowledge.orders import Lookup, OrderBook
from deskwren.language import choose_language
from deskwren.memory.bank import Context, MemoryBank
from deskwren.turn.burst import Burst
from deskwren_storage.records import Fact, Kind
from deskwren_storage.store import Store, Transaction


@dataclass(frozen=True, slots=True)
class Brief:
    burst: Burst
    context: Context
    passages: list[Passage]
    lookup: Lookup

    @property
    def just_given(self) -> list[Fact]:
        return _just_given(self.burst, self.context)

    @property
    def language(self) -> str:
        newest = [message.text for message in reversed(self.burst.messages) if message.by_customer]
        return choose_language(newest + self.context.customer_words, self.burst.contact.language)


@dataclass(frozen=True, slots=True)
class Briefing:
    store: Store
    bank: MemoryBank
    orders: OrderBook

    async def gather(self, burst: Burst, guard: Callable[[Transaction], None]) -> Brief:
        """The burst's messages are already stored."""

        def read(tx: Transaction) -> tuple[Context, list[Passage]]:
            return self.bank.context(tx, burst.chat, burst.messages), relevant_passages(tx, burst.text)

        context, passages = await self.store.read(read)
        gave_key = any(
            fact.kind in (Kind.ORDER, Kind.EMAIL, Kind.PHONE) for fact in _just_given(burst, context)
        )
        asked = gave_key or has_cue("order_status", burst.text)
        lookup = await self.orders.look_up(burst.chat, context.facts, burst.messages, asked, guard)
        return Brief(burst, context, passages, lookup)


def _just_given(burst: Burst, context: Context) -> list[Fact]:
    times = {message.at for message in burst.messages}
    return [fact for fact in context.facts if fact.at in times]
