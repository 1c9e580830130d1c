"""Editing and deleting stored messages, with all that derives from them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from deskwren.memory import recall
from deskwren.memory.echoes import Withdrawn, withdrawn_by, without_echoes
from deskwren.memory.facts.model_facts import drop_unfounded_remarks
from deskwren.memory.recorder import Recorder
from deskwren.terms import query_words, terms
from deskwren_storage.records import Message
from deskwren_storage.store import Transaction

_MOST_MESSAGES_SUMMARISED_AGAIN = 200
_SENTENCE = re.compile(r".+?(?:[.!?]\s+|[。！？\n]|$)", re.DOTALL)


def edit(tx: Transaction, recorder: Recorder, chat: str, source: str, text: str) -> Message | None:
    """Return the message as it now reads, or None if it is unknown or unchanged."""
    old, text = tx.messages.with_source(chat, source), recorder.cleaned(tx, chat, text)
    if old is None or old.text == text:
        return None
    recorder.before_change(tx, chat, [old.place])
    tx.revisions.add(chat, old)
    new = replace(old, text=text)
    _rewrite(tx, chat, [new])
    _follow_change(tx, recorder, chat, [old])
    return new


def delete(tx: Transaction, recorder: Recorder, chat: str, sources: Iterable[str]) -> None:
    """No wording is kept of a deleted message."""
    messages = [message for source in sources if (message := tx.messages.with_source(chat, source))]
    if messages:
        recorder.before_change(tx, chat, [message.place for message in messages])
        recall.unindex(tx, chat, messages)
        for message in messages:
            tx.messages.delete(chat, message)
        _follow_change(tx, recorder, chat, messages)


def _follow_change(tx: Transaction, recorder: Recorder, chat: str, earlier: Sequence[Message]) -> None:
    """`earlier` is how the changed messages used to read."""
    places = [message.place for message in earlier]
    withdrawn = withdrawn_by(tx, chat, earlier, recorder.after_change(tx, chat, places))
    replies = without_echoes(tx, chat, withdrawn, min(places))
    _rewrite(tx, chat, replies)
    # A reply gives the next messages their meaning, so its new wording can change their facts too.
    recorder.after_change(tx, chat, [reply.place for reply in replies])
    drop_unfounded_remarks(tx, chat, earlier)
    _revise_summary(tx, chat, earlier, withdrawn)


def _rewrite(tx: Transaction, chat: str, messages: list[Message]) -> None:
    recall.unindex(tx, chat, messages)
    for message in messages:
        tx.messages.rewrite(message)
    recall.index(tx, chat, messages)


def _revise_summary(tx: Transaction, chat: str, earlier: Sequence[Message], withdrawn: Withdrawn) -> None:
    """A short chat is summarised again. A long one's summary only loses what the chat no longer says."""
    summary, first = tx.summaries.get(chat), min(message.place for message in earlier)
    most = _MOST_MESSAGES_SUMMARISED_AGAIN
    if summary.cursor < first or len(tx.messages.places_before(chat, summary.cursor, most)) < most:
        tx.summaries.invalidate(chat, first)
    else:
        written = {term for message in earlier for term in terms(message.text)}
        gone = {term for term in written if not tx.terms.count(chat, [term], 1)}
        sentences = _SENTENCE.findall(withdrawn.struck_from(summary.text))
        kept = (one for one in sentences if all(gone.isdisjoint(word.forms) for word in query_words(one)))
        tx.summaries.reword(chat, "".join(kept).strip())
    tx.summaries.mark_due(chat)
