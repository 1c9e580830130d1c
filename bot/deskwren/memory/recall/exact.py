"""Finding the messages that hold a value word for word, through the search index."""

from collections.abc import Iterator

from deskwren.language.stemming import languages
from deskwren.language.terms import query_words
from deskwren.memory.facts.evidence import locate
from deskwren_storage.records import END, Message
from deskwren_storage.store import Transaction

_PAGE = 50


def indexed_words(value: str) -> list[tuple[str, ...]]:
    """The forms of each of the value's words that the index is sure to have."""
    # Whether a stop word of some language was indexed depends on the language of its message.
    return [
        word.forms
        for word in query_words(value)
        if not any(word.text in language.stop for language in languages().values())
    ]


def messages_holding(tx: Transaction, chat: str, value: str) -> Iterator[Message]:
    """Newest first. Only messages with its rarest word are read, so a value of stop words finds none."""
    words = indexed_words(value)
    if not words:
        return
    rarest = words[0] if len(words) == 1 else min(words, key=lambda forms: tx.terms.count(chat, forms, _PAGE))
    before = END
    while postings := tx.terms.postings(chat, rarest, _PAGE, before):
        for posting in postings:
            yield from (
                one for one in tx.messages.at_places(chat, [posting.place]) if locate(value, one.text)
            )
        before = postings[-1].place
