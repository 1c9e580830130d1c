"""Spending staff's few posts a minute well: what goes first, and which waiting posts become one."""

from collections.abc import Sequence
from dataclasses import replace

from deskwren.channels.telegram.outbound.outbox import STAFF_LIMIT, Card, Text, queue, read_op
from deskwren.text.splitting import utf16_length
from deskwren_storage.repositories.base import STAFF_SIDE
from deskwren_storage.repositories.desk.cases import Case
from deskwren_storage.repositories.queues.entries import Entry, Priority
from deskwren_storage.store import Transaction

MOST_READ = 200
"""How many of a chat's waiting entries one send looks at."""


def card_tag(case: Case) -> str:
    return f"card:{case.id}"


def entry_tag(entry_id: int) -> str:
    return f"entry:{entry_id}"


def receipt_tag(message_id: int) -> str:
    """Of a post that shows what a staff message became. The post's digest is that message's origin."""
    return f"receipt:{message_id}"


def priority_of_notices(case: Case | None) -> Priority:
    if case is None or case.closed_at:
        return Priority.NOTICE
    return Priority.LIVE if case.picked_up_at else Priority.URGENT if case.urgent else Priority.NOTICE


def cards_in(waiting: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in waiting if entry.payload.get("op") == Card.op]


def put_card_edits_last(tx: Transaction, chat: str, waiting: Sequence[Entry]) -> bool:
    """If only an edit of the card is ahead of the chat's other posts, move it behind them and return True."""
    case, cards = tx.cases.latest(chat), cards_in(waiting)
    if len(cards) == len(waiting) or not (case and tx.topics.posted_anywhere(chat, card_tag(case))):
        return False
    tx.outbox.settle(cards)
    queue(tx, STAFF_SIDE + chat, [Card()], Priority.CARD_EDIT)
    return True


def join_lines(tx: Transaction, chat: str, first: Text, waiting: Sequence[Entry]) -> Text:
    """Merge into the first entry the lines that wait behind it, as many as fit one post."""
    # An admin who already has the first entry is skipped on a retry, and would miss what was added.
    if tx.topics.posted_anywhere(chat, entry_tag(waiting[0].id)):
        return first
    joined, entries = first, [waiting[0]]
    for entry in waiting[1:]:
        op = read_op(entry.payload)
        if isinstance(op, Card):
            continue
        if not isinstance(op, Text) or joined.keyboard or not (_is_line(joined) and _is_line(op)):
            break
        text = f"{joined.text.rstrip()}\n{op.text}"
        if utf16_length(text) > STAFF_LIMIT:
            break
        joined = replace(joined, text=text, keyboard=op.keyboard)
        entries.append(entry)
    if entries[1:]:
        tx.outbox.merge(entries, joined.payload())
    return joined


def _is_line(op: Text) -> bool:
    """Whether it is plain words. A private answer is not, since a reply to it stays private."""
    return op == Text(op.text, plain=True, keyboard=op.keyboard, turn=op.turn)
