"""Edits to a chat whose mentions are incomplete, as they are in a database of schema 10.

Such a chat has only the latest mention of each value until it is rebuilt. Before an edit, the rules read
the messages that the edit is likely to affect.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from deskwren.memory.recall.exact import messages_holding
from deskwren_storage.records import END, START, Kind, Message, Position
from deskwren_storage.repositories.memory.fact_mentions import just_before
from deskwren_storage.store import Transaction

_MOST_MESSAGES = 60
_MOST_CHARACTERS = 6_000
_MESSAGES_A_VALUE = 20


def stretches_to_read(
    tx: Transaction, chat: str, first: Position, last: Position
) -> list[tuple[Position, Position]]:
    """The messages around these places, the next that may correct them, and others with their values.

    Each stretch is the messages after one place and up to another.
    """
    before = list(_first_few(tx.messages.newest_first(chat, before=first)))
    following = list(_first_few(tx.messages.oldest_first(chat, after=last)))
    after = just_before(before[-1].place) if before else START
    through = following[-1].place if following else END
    mentioned = tx.facts.mentions.between(chat, just_before(first), last)
    values = dict.fromkeys(one.value or one.disowns or "" for one in mentioned)
    holding = chain.from_iterable(
        islice((one for one in messages_holding(tx, chat, value) if one.by_customer), _MESSAGES_A_VALUE)
        for value in values
    )
    others = {message.place for message in _first_few(holding)}
    others |= {tx.facts.mentions.next_place(chat, kind, last) for kind in Kind} - {END}
    apart = [(just_before(place), place) for place in others if not after < place <= through]
    return sorted([(after, through), *apart])


def _first_few(messages: Iterable[Message]) -> Iterator[Message]:
    characters = 0
    for message in islice(messages, _MOST_MESSAGES):
        yield message
        characters += len(message.text)
        if characters > _MOST_CHARACTERS:
            return
