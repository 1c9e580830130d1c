"""Customers' messages that each carry a tag, and a model that repeats the tags that it answers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, takewhile

from benchmarks.sides import scripted_model
from deskwren_storage.store import Store
from tests.doubles import Call, ModelDouble

_TAG = re.compile(r"\bzq[b-m]+\b")
# Letters, so that no tag is taken for an order or phone number.
_LETTERS = str.maketrans("0123456789", "bcdfghjklm")
_OPENING = "Thank you, I have made a note of"
_LINES = (
    "Hello, I bought the {tag} lamp last week and it has not come yet.",
    "My order number is {order}, the one with the {tag} shade.",
    "Does the {tag} kettle come in green as well?",
    "You can write to buyer{chat}@example.com about the {tag} parcel.",
    "The box of the {tag} teapot was dented, but the lid looks fine.",
    "How long does delivery of the {tag} rug usually take?",
    "I would like to swap the {tag} jacket for a larger one.",
)
_numbers = count(1)


def new_message(chat: int) -> tuple[str, str]:
    """A tag that no other message has, and a text that holds it."""
    number = next(_numbers)
    tag = "zq" + str(number).translate(_LETTERS)
    return tag, _LINES[number % len(_LINES)].format(tag=tag, chat=chat, order=f"A{70000 + number}")


def tags_in(text: str) -> list[str]:
    return _TAG.findall(text)


def tags_answered(reply: str) -> list[str]:
    """The tags in a reply. There are none unless the model wrote it."""
    return tags_in(reply) if reply.startswith(_OPENING) else []


def stored_tags(store: Store, chat: int) -> list[str]:
    with store.reading() as tx:
        said = [message.text for message in tx.messages.oldest_first(str(chat)) if message.by_customer]
    return tags_in("\n".join(said))


def _reply(call: Call) -> str:
    unanswered = list(takewhile(lambda message: message[0] == "user", reversed(call.dialogue)))
    tags = [tag for _, text in reversed(unanswered) for tag in tags_in(text)]
    return f"{_OPENING} {' and '.join(tags)}."


def _memory_work(call: Call) -> str:
    # The model reports no entities, since each would cost the peer another call.
    return "NONE" if "proper nouns" in call.text else "The customer asked about several purchases."


@contextmanager
def echoing_model(delay_seconds: float = 0) -> Iterator[ModelDouble]:
    with scripted_model() as model:
        model.reply, model.summary, model.delay_seconds = _reply, _memory_work, delay_seconds
        yield model
