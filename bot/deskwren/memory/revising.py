"""Editing and deleting stored messages, with all that derives from them."""

from collections.abc import Iterable
from dataclasses import replace

from deskwren.memory import recall
from deskwren.memory.facts.evidence import locate
from deskwren.memory.recorder import Recorder
from deskwren.text import storable
from deskwren_storage.records import Mark, Message
from deskwren_storage.store import Transaction

_WITHDRAWN = "[withdrawn]"


def edit(tx: Transaction, recorder: Recorder, chat: str, source: str, text: str) -> Message | None:
    """Return the message as it now reads, or None if it is unknown or unchanged."""
    old, text = tx.messages.with_source(chat, source), storable(text)
    if old is None or old.text == text:
        return None
    tx.revisions.add(chat, old)
    new = replace(old, text=text)
    _rewrite(tx, chat, [new])
    _follow_change(tx, recorder, chat, old)
    return new


def delete(tx: Transaction, recorder: Recorder, chat: str, sources: Iterable[str]) -> None:
    """No wording is kept of a deleted message."""
    messages = [message for source in sources if (message := tx.messages.with_source(chat, source))]
    if messages:
        recall.unindex(tx, chat, messages)
        for message in messages:
            tx.messages.delete(chat, message)
        _follow_change(tx, recorder, chat, min(messages, key=lambda message: message.place))


def _follow_change(tx: Transaction, recorder: Recorder, chat: str, changed: Message) -> None:
    before = tx.facts.all(chat)
    recorder.reread(tx, chat)
    still = tx.facts.all(chat)
    gone = [old.value for old in before if not any(locate(old.value, new.value) for new in still)]
    # The bot's later replies may repeat a value that is gone, and would bring it back into prompts.
    echoes = [
        replace(reply, text=text)
        for reply in (tx.messages.oldest_first(chat, after=changed.place) if gone else ())
        if Mark.AUTOMATIC in reply.marks and (text := _without(gone, reply.text)) != reply.text
    ]
    _rewrite(tx, chat, echoes)
    tx.summaries.invalidate(chat, changed.place)
    tx.summaries.mark_due(chat)


def _without(values: Iterable[str], text: str) -> str:
    for value in values:
        kept = ""
        while found := locate(value, text):
            kept, text = kept + text[: found.start] + _WITHDRAWN, text[found.stop :]
        text = kept + text
    return text


def _rewrite(tx: Transaction, chat: str, messages: list[Message]) -> None:
    recall.unindex(tx, chat, messages)
    for message in messages:
        tx.messages.rewrite(message)
    recall.index(tx, chat, messages)
