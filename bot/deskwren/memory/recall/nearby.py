"""Reading messages by their places."""

from itertools import islice

from deskwren_storage.records import Message, Place
from deskwren_storage.store import Transaction


def message_at(tx: Transaction, chat: str, place: Place) -> Message | None:
    just_before, just_after = Place(place.at, place.id - 1), Place(place.at, place.id + 1)
    return next(tx.messages.newest_first(chat, after=just_before, before=just_after, page=1), None)


def following(tx: Transaction, chat: str, place: Place, count: int) -> list[Message]:
    """Nearest first."""
    places = tx.terms.places_from(chat, Place(place.at, place.id + 1), count)
    return [message for one in places if (message := message_at(tx, chat, one))]


def preceding(tx: Transaction, chat: str, place: Place, count: int) -> list[Message]:
    """Nearest first."""
    return list(islice(tx.messages.newest_first(chat, before=place, page=count), count))
