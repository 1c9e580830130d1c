"""Editing and deleting stored messages, with all that derives from them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from deskwren.memory import recall
from deskwren.memory.echoes import without_echoes
from deskwren.memory.recorder import Recorder
from deskwren_storage.records import Message
from deskwren_storage.store import Transaction


def edit(tx: Transaction, recorder: Recorder, chat: str, source: str, text: str) -> Message | None:
    """Return the message as it now reads, or None if it is unknown or unchanged."""
    old, text = tx.messages.with_source(chat, source), recorder.cleaned(tx, chat, text)
    if old is None or old.text == text:
        return None
    tx.revisions.add(chat, old)
    new = replace(old, text=text)
    _rewrite(tx, chat, [new])
    _follow_change(tx, recorder, chat, [old])
    return new


def delete(tx: Transaction, recorder: Recorder, chat: str, sources: Iterable[str]) -> None:
    """No wording is kept of a deleted message."""
    messages = [message for source in sources if (message := tx.messages.with_source(chat, source))]
    if messages:
        recall.unindex(tx, chat, messages)
        for message in messages:
            tx.messages.delete(chat, message)
        _follow_change(tx, recorder, chat, messages)


def _follow_change(tx: Transaction, recorder: Recorder, chat: str, earlier: Sequence[Message]) -> None:
    """`earlier` is how the changed messages used to read."""
    facts = tx.facts.all(chat)
    recorder.reread(tx, chat)
    _rewrite(tx, chat, without_echoes(tx, chat, earlier, facts))
    tx.summaries.invalidate(chat, min(message.place for message in earlier))
    tx.summaries.mark_due(chat)


def _rewrite(tx: Transaction, chat: str, messages: list[Message]) -> None:
    recall.unindex(tx, chat, messages)
    for message in messages:
        tx.messages.rewrite(message)
    recall.index(tx, chat, messages)
