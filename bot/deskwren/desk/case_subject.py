"""What a case is about in the customer's own words, for when the model has not described it.

The words are read from the transcript each time, so an edit or a deletion reaches them.
"""

from collections.abc import Iterable
from datetime import timedelta
from itertools import dropwhile, takewhile

from deskwren.language.intents import asks_for_person, has_cue, is_small_talk, sentence_with, sentences
from deskwren.text.sanitize import one_line
from deskwren_storage.records import Message, Position, Role
from deskwren_storage.repositories.desk.cases import Case
from deskwren_storage.store import Transaction
from deskwren_storage.timestamps import stamp

_MOST_MESSAGES = 20
_SAME_CONVERSATION = timedelta(hours=6)
# A longer sentence that asks for a person usually says why, too.
_LONGEST_BARE_REQUEST = 45


def own_words(tx: Transaction, case: Case) -> str:
    """From the messages that led to the case, or else the conversation's first, or else the next ones.

    Of an urgent case, the words that make it so come before all others.
    """
    messages = _messages_of(tx, case)
    urgent = urgent_words([*messages, *tx.messages.last(case.chat, _MOST_MESSAGES)]) if case.urgent else ""
    return urgent or next(filter(None, map(_substance, messages)), "")


def urgent_words(messages: Iterable[Message]) -> str:
    """The customer's first sentence that speaks of a chargeback, the law or a danger, or empty text."""
    texts = (one.text for one in messages if one.by_customer and has_cue("urgent", one.text))
    return one_line(next(filter(None, (sentence_with("urgent", text) for text in texts)), ""))


def began_urgently(tx: Transaction, case: Case) -> bool:
    return bool(urgent_words(_messages_of(tx, case)))


def _messages_of(tx: Transaction, case: Case) -> list[Message]:
    opening = Position(stamp(case.opened_at) + 1, 0)
    earlier = tx.cases.before(case.chat, case)
    before = [
        message
        for message in tx.messages.last(case.chat, _MOST_MESSAGES, opening)
        if message.at and not (earlier and earlier.closed_at and message.at <= earlier.closed_at)
    ]
    to_the_last = dropwhile(lambda message: message.role is Role.AGENT, reversed(before))
    burst = [*takewhile(lambda message: message.role is Role.CUSTOMER, to_the_last)][::-1]
    lately = [one for one in before if one.at and case.opened_at - one.at < _SAME_CONVERSATION]
    after = tx.messages.at_places(case.chat, tx.messages.places_after(case.chat, opening, _MOST_MESSAGES))
    return [*burst, *lately, *after]


def _substance(message: Message) -> str:
    """The customer's message without greetings and bare requests for a person."""
    if not message.by_customer or message.text.startswith("/"):
        return ""
    return one_line(
        " ".join(
            sentence
            for sentence in sentences(message.text)[:5]
            if not is_small_talk(sentence)
            and not (len(sentence) <= _LONGEST_BARE_REQUEST and asks_for_person(sentence))
        )
    )
