"""Cutting a transcript into exchanges: what a customer asked, and what staff answered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from deskwren.language.intents import asks_for_person, has_cue, is_small_talk
from deskwren.memory.facts.evidence import blanked
from deskwren.memory.recall.subjects import is_question
from deskwren_storage.records import Mark, Message, Role

_MOST_BEFORE_ANSWER = 4
_MOST_MESSAGES = 12


@dataclass(frozen=True, slots=True)
class Exchange:
    chat: str
    messages: tuple[Message, ...]
    """The customer's and staff's, without the bot's. The customer's come first."""

    @property
    def by_staff(self) -> list[Message]:
        return [one for one in self.messages if one.role is Role.AGENT]

    @property
    def shown(self) -> tuple[Message, ...]:
        """A long exchange keeps its question and its end."""
        head, tail = self.messages[:_MOST_BEFORE_ANSWER], self.messages[_MOST_BEFORE_ANSWER:]
        return head + tail[_MOST_BEFORE_ANSWER - _MOST_MESSAGES :]

    @property
    def question(self) -> str:
        """The last message before staff's first that reads as a question, or else the longest."""
        before = [one.text for one in self.messages[: self.messages.index(self.by_staff[0])]]
        wanted = [text for text in before if not asks_for_person(text)] or before
        return next(filter(_asks, reversed(wanted)), None) or max(wanted, key=len)


def exchanges_in(chat: str, oldest_first: Iterable[Message]) -> Iterator[Exchange]:
    """An exchange goes on while the customer only answers staff's question or makes small talk."""
    asked: list[Message] = []
    rest: list[Message] = []
    for message in filter(_has_own_words, oldest_first):
        if message.role is Role.AGENT:
            rest += [message] if asked else []
        elif not rest:
            asked = [*asked, message][-_MOST_BEFORE_ANSWER:]
        elif is_question(rest[-1].text) and rest[-1].role is Role.AGENT and not _asks(message.text):
            rest.append(message)
        else:
            yield Exchange(chat, (*asked, *rest))
            asked, rest = [message], []
    if rest:
        yield Exchange(chat, (*asked, *rest))


def _has_own_words(message: Message) -> bool:
    if not message.marks.isdisjoint({Mark.AUTOMATIC, Mark.FORWARDED}):
        return False
    text = blanked(message.text).strip()
    # From staff, a bare "yes" can be the whole answer.
    return bool(text) and (message.role is Role.AGENT or not (is_small_talk(text) or text.startswith("/")))


def _asks(text: str) -> bool:
    return is_question(text) or has_cue("question", text)
