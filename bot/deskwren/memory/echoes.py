"""The bot's replies repeat values, and would bring an edited or deleted one back into prompts."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from deskwren.memory.facts.evidence import locate
from deskwren_storage.facts import Statement
from deskwren_storage.records import Kind, Mark, Message
from deskwren_storage.store import Transaction

_WITHDRAWN = "[withdrawn]"
# A postcode or an item's number is no fact. Anything shorter would also match "3 days".
_CODE = re.compile(r"\b(?=[a-z]*\d)[a-z\d]{4,40}\b", re.ASCII | re.IGNORECASE)
_PHONE = re.compile(r"\+?\(?\d(?:[ ().-]{0,2}\d){5,16}")
# A number's end is the same with and without its country code.
_PHONE_DIGITS = 8


def without_echoes(
    tx: Transaction, chat: str, earlier: Sequence[Message], earlier_facts: Iterable[Statement]
) -> list[Message]:
    """The bot's replies that need rewording, now that messages no longer read as in `earlier`."""
    standing = tx.facts.all(chat)
    lost = [
        old
        for old in earlier_facts
        if not any(old.key == new.key or locate(old.value, new.value) for new in standing)
    ]
    # A reply often uses one word of a name.
    words = {word for old in lost if old.kind is Kind.NAME for word in old.value.split() if len(word) > 1}
    words |= {code for message in earlier for code in _CODE.findall(message.text)}
    if not (lost or words):
        return []
    first, replies = min(message.place for message in earlier), []
    for message in tx.messages.oldest_first(chat):
        if Mark.AUTOMATIC not in message.marks:
            words = {word for word in words if not locate(word, message.text)}
        elif message.place > first:
            replies.append(message)
    values = [*(old.value for old in lost), *sorted(words)]
    phones = {_ending(old.value) for old in lost if old.kind is Kind.PHONE}
    phones -= {_ending(new.value) for new in standing if new.kind is Kind.PHONE}
    return [
        replace(reply, text=text)
        for reply in replies
        if (text := _without(values, phones, reply.text)) != reply.text
    ]


def _without(values: Iterable[str], phones: set[str], text: str) -> str:
    text = _PHONE.sub(lambda number: _WITHDRAWN if _ending(number[0]) in phones else number[0], text)
    for value in values:
        kept = ""
        while found := locate(value, text):
            # "I will" does not echo Will.
            plain_word = text[found].isalpha() and text[found].islower() and not value.islower()
            kept += text[: found.stop] if plain_word else text[: found.start] + _WITHDRAWN
            text = text[found.stop :]
        text = kept + text
    return text


def _ending(phone: str) -> str:
    return re.sub(r"\D", "", phone)[-_PHONE_DIGITS:]
