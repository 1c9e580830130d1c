"""What came before a message, which gives a bare answer or a correction its meaning."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from deskwren.language.cues import ENGLISH, Languages, languages_of, pattern
from deskwren.language.detect import is_short, likeliest
from deskwren.memory.facts.mention import Mention, Stance
from deskwren.memory.facts.rules.message_text import MessageText
from deskwren_prompts import LANGUAGES
from deskwren_storage.records import Kind, Message, Rank, Role

LOOKBACK = 6

# Only the end of an earlier message is read, so that a long one cannot slow those after it.
_TAIL_CHARS = 600
_SENTENCE = re.compile(r"(?:[^.!?。\n]|\.(?=\w))+\??")
_TERSE_CHARS = 80
_STATEMENT = "[0-9@]|<talk.statements|talk.is>"
# A field of a template that was not filled in, such as [CUSTOMER_NAME], asks for nothing.
_TEMPLATE_FIELD = re.compile(r"\[[\w ]++\]|\{[\w ]++\}|<\w++>|#\w++#")
_MARKS = {
    "another": "<talk.theirs> *+<talk.others>|<talk.recipients|ask.third_parties>",
    "replacement": "<ask.replacements>",
    "confirmation": r"\A\W*+<ask.confirmations>",
}
_TOPICS = {
    "name": "<name.asked_as>",
    "order": "<order.asked_as>",
    "phone": "<phone.asked_as>",
    "email": "<email.cues>",
    "account": "<other.accounts>",
    "postcode": "<other.postcodes>",
    "number": "<other.asked_as>",
}


class AgentQuestion(NamedTuple):
    topics: frozenset[str] = frozenset()
    """Keys of `_TOPICS`, or "else" for a question about none of them.

    A question for a name, email or phone also has the keys of `_MARKS` that fit it: it wants another
    person's, it wants a new or corrected one, or a yes would do.
    """
    languages: Languages = ENGLISH


class Dialogue:
    """The last few messages of a chat. Most messages need none of this, so each part is computed lazily."""

    def __init__(self, earlier: Sequence[Message], read: Callable[[str, "Dialogue"], list[Mention]]) -> None:
        self.earlier = earlier[-LOOKBACK:]
        self._read = read

    @property
    def asked(self) -> frozenset[str]:
        return self.question.topics

    @cached_property
    def question(self) -> AgentQuestion:
        """The agent's latest run of questions. It stays open through "one sec" and "take your time"."""
        topics: frozenset[str] = frozenset()
        languages = ENGLISH
        for message in reversed(self.earlier):
            if message.role is Role.AGENT:
                question = _question_in(message.text[-_TAIL_CHARS:])
                topics, languages = topics | question.topics, languages | question.languages
            elif topics:
                break
        return AgentQuestion(topics, languages)

    @cached_property
    def languages(self) -> Languages:
        """What the customer has lately written in, or else the agent. It may be none of ours."""
        return _languages_in(" ".join(reversed(self.texts(Role.CUSTOMER)))) or _languages_in(
            " ".join(reversed(self.texts(Role.AGENT)))
        )

    def languages_for(self, text: str) -> Languages:
        """The languages that this message may be in. A short one may be in the chat's."""
        shown = _languages_in(text)
        return (shown | self.languages or frozenset(LANGUAGES)) if is_short(text) else shown

    def vocabularies_for(self, text: str) -> Languages:
        """The languages whose ordinary words are no names in this message. English gets mixed into any."""
        own = frozenset() if is_short(text) else _languages_in(text)
        return ENGLISH | self.languages | self.question.languages | own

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
        return any(pattern("<order.rejections>").search(MessageText.of(text).lower) for text in last)

    def texts(self, role: Role) -> list[str]:
        return [message.text[-_TAIL_CHARS:] for message in self.earlier if message.role is role]

    def stated(self, kind: Kind, at_least: Rank = Rank.GUESS) -> list[str]:
        """The values of this kind that the customer gave lately, oldest first."""
        return [
            one.value for found in self.found for one in found if one.kind is kind and one.rank >= at_least
        ]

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


def asks_for(topic: str, text: str) -> bool:
    return topic in topics_asked(text)


def topics_asked(text: str) -> frozenset[str]:
    """As in `AgentQuestion.topics`."""
    return _question_in(text[-_TAIL_CHARS:]).topics


@lru_cache(maxsize=32)
def _languages_in(text: str) -> Languages:
    return frozenset(likeliest(text))


# One question is read for each of the next few messages, and agents repeat themselves.
@lru_cache(maxsize=256)
def _question_in(text: str) -> AgentQuestion:
    topics: set[str] = set()
    languages = ENGLISH
    lower = _TEMPLATE_FIELD.sub(" ", MessageText.of(text).lower)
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
                languages = ENGLISH | languages_of("name.asked_as", name[0])
                if pattern("<name.of_things>").search(sentence) and not pattern("<name.yours>").search(
                    sentence
                ):
                    named.remove("name")
            if named & {"name", "email", "phone"}:
                named |= {mark for mark, template in _MARKS.items() if pattern(template).search(sentence)}
            if is_question and not named and not pattern("<talk.small_questions>").search(sentence):
                named = {"else"}
            topics |= named
    return AgentQuestion(frozenset(topics), languages)
