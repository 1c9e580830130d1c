"""What came before a message, which gives a bare answer or a correction its meaning."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from deskwren.memory.facts.mention import Mention, Stance
from deskwren.memory.facts.rules.cues import ENGLISH, Languages, languages_of, pattern
from deskwren.memory.facts.rules.passage import Passage
from deskwren_storage.records import Kind, Message, Role

LOOKBACK = 6

# Only the end of an earlier message is read, so that a long one cannot slow those after it.
_TAIL_CHARS = 600
_SENTENCE = re.compile(r"(?:[^.!?。\n]|\.(?=\w))+\??")
_TERSE_CHARS = 80
_STATEMENT = "[0-9@]|<talk.statements|talk.is>"
_TOPICS = {
    "name": "<name.asked_as>",
    "order": "<order.asked_as>",
    "phone": "<phone.asked_as>",
    "email": "<email.cues>",
    "account": "<other.accounts>",
    "postcode": "<other.postcodes>",
    "number": "<other.asked_as>",
}


class Question(NamedTuple):
    topics: frozenset[str] = frozenset()
    """Keys of `_TOPICS`, or "else" for a question about none of them."""
    languages: Languages = ENGLISH


class Dialogue:
    """Most messages need none of this, so each part is worked out when first wanted."""

    def __init__(self, earlier: Sequence[Message], read: Callable[[str, "Dialogue"], list[Mention]]) -> None:
        self.earlier = earlier[-LOOKBACK:]
        self._read = read

    @property
    def asked(self) -> frozenset[str]:
        return self.question.topics

    @cached_property
    def question(self) -> Question:
        """The agent's latest run of questions. It stays open through "one sec" and "take your time"."""
        topics: frozenset[str] = frozenset()
        languages = ENGLISH
        for message in reversed(self.earlier):
            if message.role is Role.AGENT:
                question = _question_in(message.text[-_TAIL_CHARS:])
                topics, languages = topics | question.topics, languages | question.languages
            elif topics:
                break
        return Question(topics, languages)

    def was_asked_earlier(self, topic: str) -> bool:
        return any(topic in _question_in(text).topics for text in self.texts(Role.AGENT))

    def was_just_asked(self, topic: str) -> bool:
        """Whether the question is in the agent's very last messages, with no word of the customer since."""
        for message in reversed(self.earlier):
            if message.role is not Role.AGENT:
                break
            if topic in _question_in(message.text[-_TAIL_CHARS:]).topics:
                return True
        return False

    @property
    def order_was_rejected(self) -> bool:
        """Whether the agent's last message says that an order could not be found."""
        last = self.texts(Role.AGENT)[-1:]
        return any(pattern("<order.rejections>").search(Passage.of(text).lower) for text in last)

    def texts(self, role: Role) -> list[str]:
        return [message.text[-_TAIL_CHARS:] for message in self.earlier if message.role is role]

    def said(self, kind: Kind) -> list[str]:
        """The values of this kind that the customer gave lately, oldest first."""
        return [mention.value for found in self.found for mention in found if mention.kind is kind]

    @cached_property
    def found(self) -> list[list[Mention]]:
        """What each of the customer's earlier messages stated."""
        found: list[list[Mention]] = []
        for position, message in enumerate(self.earlier):
            if message.role is Role.CUSTOMER:
                then = Dialogue(self.earlier[:position], self._read)
                then.found = list(found)
                mentions = self._read(message.text[-_TAIL_CHARS:], then)
                found.append([mention for mention in mentions if mention.stance is not Stance.DISOWNS])
        return found


# One question is read for each of the next few messages, and agents repeat themselves.
@lru_cache(maxsize=256)
def _question_in(text: str) -> Question:
    topics: set[str] = set()
    languages = ENGLISH
    lower = Passage.of(text).lower
    requested = False
    for sentence in _SENTENCE.findall(lower):
        # A request that ends in a colon goes on in the lines of a list.
        listed = requested and ":\n" in lower
        is_question = sentence.endswith("?")
        is_request = is_question or pattern("<talk.requests>").search(sentence) is not None
        requested = requested or is_request
        # "And your order id" asks too.
        if is_request or listed or (len(lower) < _TERSE_CHARS and not pattern(_STATEMENT).search(sentence)):
            named = {topic for topic, template in _TOPICS.items() if pattern(template).search(sentence)}
            if name := pattern("<name.asked_as>").search(sentence):
                languages = languages_of("name.asked_as", name[0])
                if pattern("<name.of_things>").search(sentence) and not pattern("<name.yours>").search(
                    sentence
                ):
                    named.remove("name")
            if is_question and not named and not pattern("<talk.small_questions>").search(sentence):
                named = {"else"}
            topics |= named
    return Question(frozenset(topics), languages)
