"""Starting and stopping "Tell me when it ships", confirming a request, and staff's decision on it."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.staff import queue_as_staff
from deskwren.channels.telegram.outbound.outbox import Keyboard, Text, buttons
from deskwren.desk import requests
from deskwren.desk.case_card import staff_name
from deskwren.desk.watches import WATCH, end_watch, notice_key, start_watch, watch_notice, watch_token
from deskwren.knowledge.orders import verified_order
from deskwren.memory.service import language_of
from deskwren_prompts import translate
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.desk.requests import RequestState
from deskwren_storage.store import Transaction


@transactional
def press_watch(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    chat, key = callback.chat, callback.payload["key"]
    # Several replies may offer the same order, and only the first tap counts.
    tx.callbacks.withdraw_alike(WATCH, chat, callback.payload)
    # Buttons for the customer's other orders stay.
    if len(ctx.incoming.message.get("reply_markup", {}).get("inline_keyboard", ())) < 2:
        ctx.end_callback(tx, callback)
    if choice == "stop":
        _stop(ctx, tx, key)
    elif (order := verified_order(tx, chat, key)) is None:
        ctx.answer_fixed(tx, "stale_button")
    elif notice_key(order):
        end_watch(tx, chat, key)
        _say(ctx, tx, watch_notice(order, ctx.language))
    else:
        start_watch(ctx.services.desk, tx, chat, order)
        lines = [ctx.translate("watch_on", number=order.number)]
        lines += [ctx.translate("watch_business")] if ctx.incoming.connection else []
        _say(
            ctx,
            tx,
            " ".join(lines),
            buttons(watch_token(tx, chat, key), {"stop": ctx.translate("watch_stop")}),
        )


@transactional
def stop(ctx: UpdateContext, tx: Transaction) -> None:
    _stop(ctx, tx, None)


def _stop(ctx: UpdateContext, tx: Transaction, key: str | None) -> None:
    """With no key, stop all of the chat's watches."""
    watches = [watch for watch in tx.watches.of(ctx.chat) if key in (None, watch.key)]
    for watch in watches:
        end_watch(tx, ctx.chat, watch.key)
    if watches:
        _say(ctx, tx, "\n".join(ctx.translate("watch_off", number=watch.number) for watch in watches))
    else:
        ctx.answer_fixed(tx, "watch_none")


def _say(ctx: UpdateContext, tx: Transaction, text: str, keyboard: Keyboard = ()) -> None:
    ctx.services.desk.remember_said(tx, ctx.chat, text)
    ctx.answer(tx, text, keyboard)


@transactional
def confirm_request(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    desk, chat = ctx.services.desk, callback.chat
    ctx.end_callback(tx, callback)
    request = tx.requests.get(chat, callback.payload["request"], RequestState.PROPOSED)
    order = request and verified_order(tx, chat, request.key)
    if not (request and order and desk.staffed):
        ctx.answer_fixed(tx, "stale_button")
    elif order.is_cancelled:
        _say(ctx, tx, watch_notice(order, ctx.language))
    else:
        requests.submit(desk, tx, request, order)
        desk.tell_customer(tx, chat, "request_sent", with_hours=True)


@transactional
def decide_request(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str) -> None:
    """Two admins can press at the same moment, each in their own chat, and only one finds it open."""
    if choice not in (RequestState.DONE, RequestState.DECLINED):
        return
    chat = callback.chat
    request = tx.requests.get(chat, callback.payload["request"], RequestState.OPEN)
    ctx.end_callback(tx, callback)
    if request is None:
        ctx.answer_fixed(tx, "stale_button")
        return
    author = staff_name(ctx.incoming.author)
    requests.decide(ctx.services.desk, tx, request, RequestState(choice), author)
    # This is remembered as staff's word, so it must hold none of the customer's or the model's.
    key = f"request_{request.kind}_{choice}"
    text = translate(language_of(tx, chat), key, number=request.number)
    queue_as_staff(ctx, tx, chat, [Text(text)])
    told = ctx.services.desk.translate_for_staff(key, number=request.number)
    ctx.answer(tx, ctx.services.desk.translate_for_staff("staff_request_told", text=told), about=[chat])
