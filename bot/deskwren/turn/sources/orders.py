"""The orders that the customer has verified, and why another could not be opened."""

from dataclasses import dataclass, replace
from datetime import timedelta, tzinfo
from functools import partial

from deskwren.desk.order_wording import order_lines, record_for_model
from deskwren.desk.times import when
from deskwren.knowledge.orders import LookupResult, Order, OrderLookup, Problem
from deskwren.knowledge.orders.verified import own_phone_may_help
from deskwren.language.intents import has_cue, is_small_talk
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.kinds import CONTACTS
from deskwren.memory.facts.rules.dialogue import asks_for
from deskwren.turn.burst import PhoneButton
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice, translate
from deskwren_storage.records import Kind, Role
from deskwren_storage.store import Store, Transaction

_MAX_TOKENS = 1000
_OLD_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class OrdersSource:
    store: Store
    lookup: OrderLookup
    zone: tzinfo
    has_model: bool
    sync_is_late_after: timedelta

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        if not (turn.shop_has_orders or self.lookup.asks_servers or turn.burst.own_phone):
            return None
        burst, given = turn.burst, {fact.kind for fact in turn.just_given}
        gives_contact = not given.isdisjoint(CONTACTS)
        # This first reading serves only the answer that is given when no model writes one.
        about_orders = gives_contact or bool(burst.own_phone) or has_cue("order_status", burst.text)
        model_reads = self.has_model and turn.may_spend and turn.bot_answers and not is_small_talk(burst.text)
        asked = model_reads or about_orders or Kind.ORDER in given
        found = await self.lookup.look_up(burst.chat, turn.memory.facts, burst.messages, asked, guard)
        if not (found.orders or found.problem or burst.has_phone_button or burst.own_phone):
            return None
        # Unless the burst itself tries to open an order, only the model can tell whether an outage matters.
        tries_to_open = Kind.ORDER in given or (gives_contact and not found.orders)
        unavailable = found.problem is Problem.UNAVAILABLE and tries_to_open
        problem = "unavailable_is_told" if unavailable else found.problem
        named = _named(turn, found)
        subjects = named or (list(found.orders) if about_orders and not found.problem else [])
        old = [order for order in found.orders if self._is_old(order, turn)]
        age = [self._age_of(order, turn.language) for order in subjects if order in old][:1]
        told = ["\n".join(order_lines(order, self.zone, turn.language)) for order in subjects]
        section = Section(
            "orders",
            "The customer's orders, from the shop's records:",
            [record_for_model(order, self.zone) for order in found.orders],
            _MAX_TOKENS,
            ids=[order.number for order in found.orders],
            outranks_dialogue=True,
            reports_actions=True,
            notices=[
                *map(notice, _caveats(turn, found, bool(old) and not age)),
                *([notice(problem)] if problem else []),
            ],
            postscripts=[translate(turn.language, "order_unavailable")] if unavailable else age,
            plain_answer=["\n\n".join(told)] if told else [],
        )
        more = age + ([translate(turn.language, "order_another")] if subjects and not named else [])
        if found.problem and (about_orders or Kind.ORDER in given):
            more.append(translate(turn.language, f"order_{found.problem}"))
        elif burst.own_phone and not found.orders:
            more.append(translate(turn.language, "order_none_for_phone"))
        section = replace(section, plain_answer=[*section.plain_answer, *more])
        return await self._with_phone_button(section, turn, found)

    def _is_old(self, order: Order, turn: TurnContext) -> bool:
        return turn.now - order.loaded_at > (self.sync_is_late_after if order.store_id else _OLD_AFTER)

    def _age_of(self, order: Order, language: str) -> str:
        return translate(
            language, "order_old", number=order.number, when=when(order.loaded_at, self.zone, language)
        )

    async def _with_phone_button(self, section: Section, turn: TurnContext, found: LookupResult) -> Section:
        """It is offered when the customer seems to have no number, or when the reply asks for one."""
        if not turn.burst.has_phone_button:
            return section
        chat, button = turn.burst.chat, PhoneButton(translate(turn.language, "order_share_phone"))
        if not (
            _lacks_number(turn, found)
            and await self.store.read_inline(lambda tx: own_phone_may_help(tx, chat))
        ):
            return replace(section, buttons=partial(_if_number_is_asked, chat, button))
        offer = translate(turn.language, "order_offer_phone")
        return replace(
            section,
            notices=[*section.notices, notice("phone_button")],
            plain_answer=[*section.plain_answer, offer],
            adds_to_answer=True,
            buttons=lambda tx, reply: [replace(button, own_message=offer)],
        )


def _named(turn: TurnContext, found: LookupResult) -> list[Order]:
    return [
        order
        for order in found.orders
        if any(locate(one.lstrip("#"), turn.burst.text) for one in (order.number, *order.other_numbers))
    ]


def _caveats(turn: TurnContext, found: LookupResult, age_is_untold: bool) -> list[str]:
    """The keys of the notices that say what the records do not show."""
    applies = {
        "maybe_more_orders": bool(found.orders),
        "old_orders": age_is_untold,
        "none_for_phone": bool(turn.burst.own_phone) and not (found.orders or found.problem),
    }
    return [key for key, holds in applies.items() if holds]


def _lacks_number(turn: TurnContext, found: LookupResult) -> bool:
    text, given = turn.burst.text, {fact.kind for fact in turn.just_given}
    if Kind.ORDER in given:
        return False
    if has_cue("no_order_number", text):
        return True
    if found.orders or any(fact.kind is Kind.ORDER for fact in turn.memory.facts) or found.problem:
        return False
    last_reply = next((one.text for one in reversed(turn.memory.recent) if one.role is Role.AGENT), "")
    gives_contact_instead = not given.isdisjoint(CONTACTS) and asks_for("order", last_reply)
    return gives_contact_instead or has_cue("order_status", text)


def _if_number_is_asked(chat: str, button: PhoneButton, tx: Transaction, reply: str) -> list[PhoneButton]:
    return [button] if asks_for("order", reply) and own_phone_may_help(tx, chat) else []
