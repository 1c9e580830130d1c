"""Telling a customer, once, that an order has shipped or never will."""

from dataclasses import replace

from deskwren.desk.handoff import Desk
from deskwren.knowledge.orders import Order, OrderState, verified_order
from deskwren.language.intents import has_cue
from deskwren.memory.service import language_of
from deskwren_prompts import translate
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.desk.watches import Watch
from deskwren_storage.store import Store, Transaction

WATCH = "watch"
"""The purpose of the buttons that start and stop a watch."""
_BUTTON_SECONDS = 365 * 24 * 3600
_BATCH = 50
_ENDS_WITHOUT_SHIPPING = (
    *(OrderState.CANCELLED, OrderState.REFUNDED, OrderState.NEEDS_NO_SHIPPING),
    *(OrderState.READY_FOR_PICKUP, OrderState.READY_OR_PICKED_UP),
)


def notice_key(order: Order) -> str | None:
    """The message that ends a watch of this order, or None while there is more to wait for."""
    if order.has_shipped:
        return "watch_shipped"
    return f"watch_{order.state}" if order.state in _ENDS_WITHOUT_SHIPPING else None


def can_be_watched(tx: Transaction, order: Order) -> bool:
    """The shop's endpoint is asked only during a turn, so an order that only it knows would never be told."""
    may_have_shipped = order.state is OrderState.UNKNOWN and order.tracking
    return not (notice_key(order) or may_have_shipped) and tx.orders.find(order.key) is not None


def watch_token(tx: Transaction, chat: str, key: str) -> CallbackToken:
    """For a button that starts or stops the watch of this order."""
    return tx.callbacks.make(WATCH, chat, {"key": key}, _BUTTON_SECONDS)


def end_watch(tx: Transaction, chat: str, key: str) -> None:
    """Its buttons stop working too, so that a late tap brings no second notice."""
    tx.watches.delete(chat, key)
    tx.callbacks.withdraw_alike(WATCH, chat, {"key": key})


def start_watch(desk: Desk, tx: Transaction, chat: str, order: Order) -> None:
    """Staff no longer owe what the bot promised about shipping, since the watch will keep that promise."""
    tx.watches.add(chat, order.key, order.number)
    owed = tx.promises.owed(chat)
    kept = [one for one in owed if not one.by_staff and has_cue("shipping_promise", one.text)]
    for promise in kept:
        tx.promises.delete(promise)
    if kept and (case := tx.cases.current(chat)):
        if kept == owed and case.reason is Reason.PROMISED and not (case.picked_up_at or case.urgent):
            desk.close(tx, replace(case, resolved=True))
        else:
            desk.notifier.show_case(tx, chat)


async def send_due_notices(store: Store, desk: Desk) -> None:
    """Whichever process stores an order marks its watches as due, and a worker then comes here."""

    def send_some(tx: Transaction) -> None:
        for watch in tx.watches.take_due(_BATCH):
            _look_at(desk, tx, watch)

    while await store.read(lambda tx: tx.watches.any_due()):
        await store.write(send_some)


def _look_at(desk: Desk, tx: Transaction, watch: Watch) -> None:
    order = verified_order(tx, watch.chat, watch.key)
    if order is None:
        # An order that one file leaves out may be in the next.
        if tx.orders.find(watch.key):
            end_watch(tx, watch.chat, watch.key)
    elif notice_key(order) and desk.notifier.can_reach(tx, watch.chat):
        end_watch(tx, watch.chat, watch.key)
        desk.say(tx, watch.chat, watch_notice(order, language_of(tx, watch.chat)))


def watch_notice(order: Order, language: str) -> str:
    lines = [translate(language, str(notice_key(order)), number=order.number)]
    if order.has_shipped:
        label = translate(language, "order_tracking")
        lines += [translate(language, "labelled", label=label, value=order.tracking)] * bool(order.tracking)
        lines += dict.fromkeys(one.url for one in order.shipments if one.url not in order.tracking)
    return "\n".join(lines)
