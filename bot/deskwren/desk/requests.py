"""A customer's request to cancel, redirect or return an order, from their tap to staff's decision."""

from dataclasses import replace

from deskwren.desk.case_card import request_line
from deskwren.desk.handoff import Desk
from deskwren.desk.order_wording import order_summary
from deskwren.knowledge.orders import Order
from deskwren.language.intents import is_small_talk
from deskwren_prompts import translate
from deskwren_storage.records import Role
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.desk.requests import Request, RequestKind, RequestState
from deskwren_storage.store import Transaction

CONFIRM_REQUEST = "confirm_request"
"""The purpose of the customer's button."""
_MESSAGES_SINCE = 20


def open_request(tx: Transaction, chat: str, key: str, kind: RequestKind) -> Request | None:
    waiting = tx.requests.of(chat, RequestState.OPEN)
    return next((one for one in waiting if (one.key, one.kind) == (key, kind)), None)


def submit(desk: Desk, tx: Transaction, request: Request, order: Order) -> None:
    """Give staff a confirmed request. It replaces an open one of its order and kind."""
    earlier = open_request(tx, request.chat, request.key, request.kind)
    if earlier:
        tx.requests.move(earlier, RequestState.REPLACED)
    tx.requests.move(request, RequestState.OPEN)
    show_to_staff(desk, tx, request, order, "staff_request_replaces" if earlier else "staff_request")


def show_to_staff(desk: Desk, tx: Transaction, request: Request, order: Order, heading: str) -> None:
    language = desk.settings.staff_language
    desk.flag(tx, request.chat, Reason.CHANGE, about=request_line(replace(request, detail=""), language))
    desk.notifier.show_case(tx, request.chat)
    lines = (
        translate(language, heading),
        request_line(request, language),
        order_summary(order, desk.settings.timezone, language),
        translate(language, f"staff_proof_{order.proof or 'contact'}"),
        order.admin_url,
        translate(language, "staff_request_how"),
    )
    desk.notifier.ask_to_decide(tx, request, "\n".join(filter(None, lines)))


def decide(desk: Desk, tx: Transaction, request: Request, state: RequestState, author: str) -> None:
    """Record staff's decision, and close the case if the request was all that it held."""
    tx.requests.move(request, state)
    case = tx.cases.current(request.chat)
    if case and case.reason is Reason.CHANGE and not (case.silent or case.urgent or _more_waits(tx, request)):
        desk.close(
            tx,
            replace(
                case, resolved=True, picked_up_at=case.picked_up_at or tx.now, owner=case.owner or author
            ),
        )
    else:
        desk.notifier.show_case(tx, request.chat)


def _more_waits(tx: Transaction, request: Request) -> bool:
    """Whether something else is owed, or the customer has since written what staff may have to answer."""
    chat = request.chat
    since = (one for one in tx.messages.last(chat, _MESSAGES_SINCE) if one.at and one.at > request.at)
    wrote_more = any(one.role is Role.CUSTOMER and not is_small_talk(one.text) for one in since)
    return bool(wrote_more or tx.requests.of(chat, RequestState.OPEN) or tx.promises.owed(chat))
