"""The orders that the customer has verified, and why another could not be opened."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import tzinfo

from deskwren.desk.times import when
from deskwren.knowledge.orders import LookupResult, Order, OrderLookup, Problem
from deskwren.language.intents import has_cue, is_small_talk
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.kinds import CONTACTS
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice, translate
from deskwren_storage.records import Kind

_MAX_TOKENS = 500


@dataclass(frozen=True, slots=True)
class OrdersSource:
    lookup: OrderLookup
    zone: tzinfo
    has_model: bool

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        burst, given = turn.burst, {fact.kind for fact in turn.just_given}
        gives_contact = not given.isdisjoint(CONTACTS)
        # This first reading serves only the answer that is given when no model writes one.
        about_orders = gives_contact or has_cue("order_status", burst.text)
        model_reads = self.has_model and turn.may_spend and turn.bot_answers and not is_small_talk(burst.text)
        asked = model_reads or about_orders or Kind.ORDER in given
        found = await self.lookup.look_up(burst.chat, turn.memory.facts, burst.messages, asked, guard)
        if not (found.orders or found.problem):
            return None
        # Unless the burst itself tries to open an order, only the model can tell whether an outage matters.
        tries_to_open = Kind.ORDER in given or (gives_contact and not found.orders)
        unavailable = found.problem is Problem.UNAVAILABLE and tries_to_open
        problem = "unavailable_is_told" if unavailable else found.problem
        return Section(
            "orders",
            "The customer's orders, from the shop's records:",
            [order.describe(self.zone) for order in found.orders],
            _MAX_TOKENS,
            ids=[order.number for order in found.orders],
            outranks_dialogue=True,
            reports_actions=True,
            notices=[notice(problem)] if problem else [],
            postscripts=[translate(turn.language, "order_unavailable")] if unavailable else [],
            plain_answer=self._plain_answer(turn, found, about_orders),
        )

    def _plain_answer(self, turn: TurnContext, found: LookupResult, about_orders: bool) -> list[str]:
        if not about_orders and all(fact.kind is not Kind.ORDER for fact in turn.just_given):
            found = replace(found, problem=None)
        named = [order for order in found.orders if locate(order.number.lstrip("#"), turn.burst.text)]
        orders = named or (found.orders if about_orders and not found.problem else [])
        lines = [line for order in orders for line in self._status_lines(order, turn.language)]
        return [*lines, translate(turn.language, f"order_{found.problem}")] if found.problem else lines

    def _status_lines(self, order: Order, language: str) -> Iterator[str]:
        as_of = when(order.loaded_at, self.zone, language)
        yield translate(language, "order_as_of", number=order.number, when=as_of)
        for name in ("status", "items", "total", "tracking"):
            if value := getattr(order, name):
                yield translate(language, "labelled", label=translate(language, f"order_{name}"), value=value)
