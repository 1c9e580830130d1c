"""Finding a chat's older messages by their words, dates or position, with no model.

Every function joins the caller's transaction.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from deskwren.language.terms import terms
from deskwren.memory.recall.position import asks_position, by_position
from deskwren.memory.recall.ranking import ranked
from deskwren.memory.recall.relevance import relevant_messages
from deskwren_storage.records import START, Message, Position
from deskwren_storage.store import Transaction

__all__ = ["asks_position", "index", "recall_for", "search", "unindex"]


def index(tx: Transaction, chat: str, messages: Iterable[Message]) -> None:
    """Make stored messages findable. They may come in any order."""
    tx.terms.add(chat, ((message.place, Counter(terms(message.text))) for message in messages))


def unindex(tx: Transaction, chat: str, messages: Iterable[Message]) -> None:
    tx.terms.remove(chat, (message.id for message in messages))


def search(tx: Transaction, chat: str, question: str, limit: int) -> list[Message]:
    """At most `limit` messages from the whole chat, best first."""
    if limit <= 0:
        return []
    meant = by_position(tx, chat, question)
    return (ranked(tx, chat, question, limit) if meant is None else meant)[:limit]


def recall_for(tx: Transaction, chat: str, burst: Sequence[Message], before: Position) -> list[Message]:
    """The few messages before `before` that the burst is about, best first. Most bursts have none.

    A question about position gets its message even from after `before`: a model cannot tell
    whether the first message that it sees is the chat's first.
    """
    meant = by_position(tx, chat, "\n".join(message.text for message in burst), burst)
    if meant is not None:
        return meant
    return [] if before == START else relevant_messages(tx, chat, burst, before)
