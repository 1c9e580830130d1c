"""Editing and deleting stored messages, with all that derives from them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile

from deskwren.language.terms import query_words, terms
from deskwren.memory import recall
from deskwren.memory.facts.evidence import locate
from deskwren.memory.facts.verification import drop_unfounded_remarks
from deskwren.memory.recall.exact import messages_holding
from deskwren.memory.recorder import Recorder
from deskwren.text.normalize import fold
from deskwren.text.phones import phone_ending
from deskwren.text.sanitize import one_line
from deskwren_storage.records import Kind, Mark, Message, Position
from deskwren_storage.repositories.memory.fact_mentions import StoredMention
from deskwren_storage.store import Transaction

_WITHDRAWN = "[withdrawn]"
# A postcode or an item's number is no fact. Anything shorter would also match "3 days".
_CODE = re.compile(r"\b(?=[a-z]*\d)[a-z\d]{4,40}\b", re.ASCII | re.IGNORECASE)
_AMOUNT = re.compile(r"[$€£]\d++(?:[.,]\d++)*+|\b\d++[.,]\d\d\b")
_PHONE = re.compile(r"\+?\(?\d(?:[ ().-]{0,2}\d){5,16}")
_LATEST_READ = dict.fromkeys(Kind, 30)
# The index misses a phone that is spaced in another way. These messages are read whatever they hold.
_MESSAGES_NEARBY = 40
_MOST_REPLIES_A_VALUE = 300
_MOST_MESSAGES_SUMMARISED_AGAIN = 200
_SENTENCE = re.compile(r".+?(?:[.!?]\s+|[。！？\n]|$)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Withdrawn:
    """The values that a change took out of a chat."""

    values: Sequence[str]
    phone_endings: frozenset[str]

    def redact(self, text: str) -> str:
        text = _PHONE.sub(
            lambda one: _WITHDRAWN if phone_ending(one[0]) in self.phone_endings else one[0], text
        )
        # A list can have hundreds of values, and `locate` would fold the text for each.
        folded = fold(text)
        for value in (one for one in self.values if fold(one.split()[0]) in folded):
            kept = ""
            while found := locate(value, text):
                # "I will" does not repeat the name Will.
                plain_word = text[found].isalpha() and text[found].islower() and not value.islower()
                kept += text[: found.stop] if plain_word else text[: found.start] + _WITHDRAWN
                text = text[found.stop :]
            text = kept + text
        return text


def withdrawn_by(
    tx: Transaction, chat: str, earlier: Sequence[Message], mentioned: Iterable[StoredMention]
) -> Withdrawn:
    """`earlier` is how the changed messages used to read, and `mentioned` what was found near them."""
    stated = {(one.kind, one.key): one for one in mentioned if one.key}
    lost = [one for (kind, key), one in stated.items() if not tx.facts.has(chat, kind, key)]
    remaining = tx.facts.latest(chat, _LATEST_READ) if lost else []
    lost = [
        old
        for old in lost
        if not any(old.key == new.key or locate(old.value, new.value) for new in remaining)
    ]
    # A reply often uses one word of a name.
    words = {word for old in lost if old.kind is Kind.NAME for word in old.value.split() if len(word) > 1}
    now = tx.messages.at_places(chat, (one.place for one in earlier))
    words |= _codes(earlier) - _codes(now)
    words = {word for word in words if not _is_written_by_a_person(tx, chat, word)}
    phones = {phone_ending(old.value) for old in lost if old.kind is Kind.PHONE}
    phones -= {phone_ending(new.value) for new in remaining if new.kind is Kind.PHONE}
    return Withdrawn(list(dict.fromkeys([*(old.value for old in lost), *sorted(words)])), frozenset(phones))


def redact_withdrawn_values(
    tx: Transaction, chat: str, withdrawn: Withdrawn, after: Position
) -> list[Message]:
    """The bot's replies after a place that repeat a withdrawn value, each with the value redacted."""
    if not withdrawn.values:
        return []
    candidates = {
        *islice(tx.messages.oldest_first(chat, after), _MESSAGES_NEARBY),
        *islice(tx.messages.newest_first(chat, after), _MESSAGES_NEARBY),
    }
    unspaced = (re.sub(r"\D", "", value) for value in withdrawn.values if _PHONE.fullmatch(value))
    for value in {*withdrawn.values, *unspaced}:
        holding = takewhile(lambda message: message.place > after, messages_holding(tx, chat, value))
        candidates.update(islice(holding, _MOST_REPLIES_A_VALUE))
    return [
        replace(reply, text=text)
        for reply in candidates
        if Mark.AUTOMATIC in reply.marks and (text := withdrawn.redact(reply.text)) != reply.text
    ]


def _codes(messages: Iterable[Message]) -> set[str]:
    return {code for message in messages for kind in (_CODE, _AMOUNT) for code in kind.findall(message.text)}


def _is_written_by_a_person(tx: Transaction, chat: str, word: str) -> bool:
    return any(Mark.AUTOMATIC not in message.marks for message in messages_holding(tx, chat, word))


def edit(
    tx: Transaction, recorder: Recorder, chat: str, source: str, text: str, *, keep_earlier: bool = True
) -> Message | None:
    """Return the message as it now reads, or None if it is unknown or unchanged."""
    old, text = tx.messages.with_source(chat, source), recorder.cleaned(tx, chat, text)
    if old is None or old.text == text:
        return None
    recorder.before_change(tx, chat, [old.place])
    if keep_earlier:
        tx.revisions.add(chat, old)
    new = replace(old, text=text)
    _rewrite(tx, chat, [new])
    _update_derived(tx, recorder, chat, [old])
    return new


def delete(tx: Transaction, recorder: Recorder, chat: str, sources: Iterable[str]) -> None:
    """Unlike an edit, this keeps no copy of the old text."""
    messages = [message for source in sources if (message := tx.messages.with_source(chat, source))]
    if messages:
        recorder.before_change(tx, chat, [message.place for message in messages])
        recall.unindex(tx, chat, messages)
        for message in messages:
            tx.messages.delete(chat, message)
        # A stopped draft may quote them.
        tx.traces.delete(chat)
        _update_derived(tx, recorder, chat, messages)


def _update_derived(tx: Transaction, recorder: Recorder, chat: str, earlier: Sequence[Message]) -> None:
    """`earlier` is how the changed messages used to read."""
    places = [message.place for message in earlier]
    tx.suggestions.delete_made_from(chat, [message.id for message in earlier])
    tx.misses.delete_quoting(chat, [one_line(message.text) for message in earlier])
    withdrawn = withdrawn_by(tx, chat, earlier, recorder.after_change(tx, chat, places))
    if withdrawn.values:
        # The model's notes in a trace may have them.
        tx.traces.delete(chat)
    replies = redact_withdrawn_values(tx, chat, withdrawn, min(places))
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
    """A short chat is summarised again. A long one's summary only loses the sentences with removed words."""
    summary, first = tx.summaries.get(chat), min(message.place for message in earlier)
    most = _MOST_MESSAGES_SUMMARISED_AGAIN
    if summary.cursor < first or len(tx.messages.places_before(chat, summary.cursor, most)) < most:
        tx.summaries.invalidate(chat, first)
    else:
        written = {term for message in earlier for term in terms(message.text)}
        gone = {term for term in written if not tx.terms.count(chat, [term], 1)}
        sentences = _SENTENCE.findall(withdrawn.redact(summary.text))
        kept = (one for one in sentences if all(gone.isdisjoint(word.forms) for word in query_words(one)))
        tx.summaries.reword(chat, "".join(kept).strip())
    tx.summaries.mark_due(chat)
