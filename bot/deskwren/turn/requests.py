"""Verifying the request that a model reports, and asking the customer to confirm it."""

import re
from dataclasses import dataclass, replace

from deskwren.desk.case_card import request_line
from deskwren.desk.handoff import Desk
from deskwren.desk.requests import CONFIRM_REQUEST, open_request, show_to_staff
from deskwren.knowledge.orders import Order, verified_order, verified_orders
from deskwren.knowledge.orders.pairs import order_key
from deskwren.memory.facts.evidence import blanked, locate, visible
from deskwren.turn.burst import Button
from deskwren.turn.context import TurnContext
from deskwren.turn.draft import Draft
from deskwren.turn.metadata import ReportedRequest
from deskwren_prompts import translate
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.desk.requests import RequestKind
from deskwren_storage.store import Transaction

_CONFIRM_SECONDS = 24 * 3600
_MESSAGES_READ = 40
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, slots=True)
class _Outcome:
    text: str
    button: Button | None = None
    reaches_staff: bool = False
    """Whether staff have the request, or will once the customer has done what the text asks."""


def with_request(desk: Desk, tx: Transaction, turn: TurnContext, draft: Draft) -> tuple[Draft, Button | None]:
    """The draft with what the customer must hear of their request, and the button that confirms it."""
    if draft.request is None:
        return draft, None
    if desk.staffed and not (desk.settings.order_url or tx.orders.any()):
        # No order can ever be verified in this shop, so staff get an ordinary case.
        return replace(draft, concern=draft.concern or Reason.CHANGE), None
    outcome = _outcome(desk, tx, turn, draft.request)
    needs_no_case = outcome.reaches_staff or not desk.staffed
    if needs_no_case and draft.concern not in (Reason.ASKED, Reason.URGENT):
        draft = replace(draft, concern=None, promise="")
    return replace(draft, postscripts=[*draft.postscripts, outcome.text]), outcome.button


def _outcome(desk: Desk, tx: Transaction, turn: TurnContext, reported: ReportedRequest) -> _Outcome:
    chat, language, kind = turn.burst.chat, turn.language, reported.kind
    if not desk.staffed:
        return _Outcome(translate(language, "request_no_staff"))
    order = _order_meant(tx, chat, reported.order)
    if order is None:
        if not reported.order and verified_orders(tx, chat):
            return _Outcome(translate(language, "request_needs_number"), reaches_staff=True)
        return _Outcome(translate(language, "request_needs_order"))
    if order.is_cancelled:
        return _Outcome(translate(language, "watch_cancelled", number=order.number))
    is_address = kind is RequestKind.ADDRESS
    detail = _as_customer_wrote(tx, chat, reported.detail) if is_address else reported.detail
    earlier = open_request(tx, chat, order.key, kind)
    if earlier and (not is_address or not reported.detail or detail == earlier.detail):
        if tx.cases.current(chat) is None:
            # Its case was closed with no decision.
            show_to_staff(desk, tx, earlier, order, "staff_request")
        return _Outcome(translate(language, "request_waits", number=order.number), reaches_staff=True)
    if is_address and not detail:
        return _Outcome(translate(language, "request_needs_address"), reaches_staff=True)
    request = tx.requests.propose(chat, order.key, order.number, kind, detail)
    callback = tx.callbacks.make(CONFIRM_REQUEST, chat, {"request": request.id}, _CONFIRM_SECONDS)
    question = translate(language, "request_question", request=request_line(request, language))
    return _Outcome(question, Button(translate(language, "confirm"), callback, "yes"), reaches_staff=True)


def _order_meant(tx: Transaction, chat: str, number: str) -> Order | None:
    """With no number, it is the chat's only order."""
    if number:
        return verified_order(tx, chat, order_key(number))
    orders = verified_orders(tx, chat)
    return orders[0] if len(orders) == 1 else None


def _as_customer_wrote(tx: Transaction, chat: str, address: str) -> str:
    """The customer's own spelling of the address, or empty text. A model may change case and punctuation."""
    words = _WORD.findall(address)
    written = (blanked(one.text) for one in tx.messages.last(chat, _MESSAGES_READ) if one.by_customer)
    # An address may be sent a line at a time.
    text = "\n".join(written)
    for found in re.finditer(r"[\W_]{0,4}".join(map(re.escape, words)), text, re.IGNORECASE) if words else ():
        if locate(found[0], text[max(found.start() - 2, 0) : found.end() + 2]):
            return visible(re.sub(r"[,\s]*\n", ", ", found[0]))
    return ""
