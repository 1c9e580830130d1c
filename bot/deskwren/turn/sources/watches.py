"""Offering "Tell me when it ships" under a reply about an order that has not shipped."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from deskwren.desk.handoff import Desk
from deskwren.desk.watches import can_be_watched, start_watch, watch_token
from deskwren.knowledge.orders import Order, verified_orders
from deskwren.knowledge.orders.pairs import order_key
from deskwren.language.intents import has_cue, sentences
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.kinds import CONTACTS
from deskwren.turn.burst import Button, PhoneButton
from deskwren.turn.context import Guard, Section, Source, TurnContext
from deskwren_prompts import notice, translate
from deskwren_storage.records import Kind
from deskwren_storage.store import Store, Transaction


@dataclass(frozen=True, slots=True)
class WithWatches:
    """Adds to the orders' section, so that a chat with no orders costs no read."""

    orders: Source
    store: Store
    desk: Desk

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        section = await self.orders.fetch(turn, guard)
        if not (section and section.ids and turn.bot_answers):
            return section
        offer = await self.store.read_inline(lambda tx: _Offer.read(tx, turn))
        watched = [one.number for one in offer.unshipped if one.key in offer.watched]

        def on_reply(tx: Transaction, reply: str) -> None:
            if section.on_reply:
                section.on_reply(tx, reply)
            for order in offer.promised_in(reply):
                start_watch(self.desk, tx, turn.burst.chat, order)

        def buttons(tx: Transaction, reply: str) -> Sequence[Button | PhoneButton]:
            return [*offer.buttons(tx, reply), *(section.buttons(tx, reply) if section.buttons else ())]

        return replace(
            section,
            notices=[*section.notices, *([notice("watched", orders=", ".join(watched))] if watched else [])],
            on_reply=on_reply,
            buttons=buttons,
            keeps_promise=lambda sentence, reply: _is_promise(sentence) and bool(offer.promised_in(reply)),
        )


@dataclass(frozen=True, slots=True)
class _Offer:
    turn: TurnContext
    verified: Sequence[Order]
    unshipped: Sequence[Order]
    watched: set[str]
    current: Order | None
    """The order that is meant when none is named. None if the customer last asked of one not verified."""

    @classmethod
    def read(cls, tx: Transaction, turn: TurnContext) -> "_Offer":
        chat = turn.burst.chat
        verified = verified_orders(tx, chat)
        unshipped = [order for order in verified if can_be_watched(tx, order)]
        keys = {order_key(number) for one in verified for number in (one.number, *one.other_numbers)}
        named_last = tx.facts.latest(chat, {Kind.ORDER: 1})
        means_another = any(not (one.key in keys or one.disowned or one.removed) for one in named_last)
        current = verified[0] if verified and not means_another else None
        return cls(turn, verified, unshipped, {watch.key for watch in tx.watches.of(chat)}, current)

    def buttons(self, tx: Transaction, reply: str) -> list[Button]:
        label = "watch_button" if len(self.verified) == 1 else "watch_button_numbered"
        return [
            Button(
                translate(self.turn.language, label, number=order.number),
                watch_token(tx, self.turn.burst.chat, order.key),
                "start",
            )
            for order in self._subjects(reply)
            if order.key not in self.watched
        ]

    def promised_in(self, reply: str) -> list[Order]:
        """The orders of which the reply says that the customer will be told when they ship."""
        return self._subjects(reply) if any(map(_is_promise, sentences(reply))) else []

    def _subjects(self, reply: str) -> list[Order]:
        """The unshipped orders that the reply is about: those named, or else the one named last."""
        asked = self.turn.burst.text
        named = self._named_in(reply) or self._named_in(asked)
        is_about_one = (
            any(fact.kind in CONTACTS for fact in self.turn.just_given)
            or has_cue("order_status", asked)
            or has_cue("order_news", reply)
            or _is_promise(reply)
        )
        meant = named or ([self.current] if self.current and is_about_one else [])
        return [one for one in meant if one in self.unshipped]

    def _named_in(self, text: str) -> list[Order]:
        return [
            order
            for order in self.verified
            if any(locate(number.lstrip("#"), text) for number in (order.number, *order.other_numbers))
        ]


def _is_promise(sentence: str) -> bool:
    return has_cue("shipping_promise", sentence) and not has_cue("not_promise", sentence)
