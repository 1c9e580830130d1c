"""Questions that name a message by its place in the chat: "what did I ask first?"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from deskwren.language.cues import EDGE, meanings, pattern
from deskwren.language.stemming import Language, languages
from deskwren.memory.recall.subjects import is_question, readable, subject_words, words_outside
from deskwren.text.normalize import fold
from deskwren_storage.records import END, Message, Role
from deskwren_storage.store import Transaction

_CLAUSE = re.compile(r"[^.,;:!?。、\n]+[.,;:!?。、]?")
_LONGEST_CLAUSE = 160
_MESSAGES_READ = 200
_LONGEST_COURTESY = 6
"""In characters: a word such as "please" may stand beside a question that has no other sign of being one."""
# A cue and the name after it: up to two words, or three Chinese characters.
_INTRODUCTION = r"<recall.introductions>(?:(?: [^\W\d]+){1,2}|[^\W\d]{1,3})?"


@dataclass(frozen=True, slots=True)
class PositionQuestion:
    what: str
    """`question`, `customer_message` or `agent_message`."""
    nth: int
    """1 is the first, and -1 the latest."""


def asks_position(text: str) -> bool:
    return _position(text) is not None


def by_position(
    tx: Transaction, chat: str, question: str, burst: Sequence[Message] = ()
) -> list[Message] | None:
    """The message meant, if the chat has it. None when the question is not about position."""
    position = _position(question)
    if position is None:
        return None
    before = min((message.place for message in burst if message.id), default=END)
    if before == END:
        # A caller of the library may have stored the question before asking it.
        latest = next(tx.messages.newest_first(chat, page=1), None)
        before = latest.place if latest and latest.text == question else END
    walk = tx.messages.oldest_first if position.nth > 0 else tx.messages.newest_first
    role = Role.AGENT if position.what == "agent_message" else Role.CUSTOMER

    def said() -> Iterator[Message]:
        return (one for one in islice(walk(chat, before=before), _MESSAGES_READ) if one.role is role)

    questions = (one for one in said() if _asks_something(one.text))
    return (position.what == "question" and _nth(questions, position)) or _nth(said(), position)


def _nth(messages: Iterator[Message], position: PositionQuestion) -> list[Message]:
    return list(islice(messages, abs(position.nth) - 1, abs(position.nth)))


def _asks_something(text: str) -> bool:
    """People ask without question marks, so only greetings, introductions and bare values are passed over."""
    folded = readable(text)
    if is_question(folded):
        return True
    without_emails = " ".join(one for one in folded.split() if "@" not in one)
    rest, introduces = pattern(_INTRODUCTION, folded=True).subn(" ", without_emails)
    # A long name goes on past the two words that were cut.
    names = {fold(one) for one in re.findall(r"\w+", text[:_LONGEST_CLAUSE]) if introduces and one.istitle()}
    has_subject = any(word.text.isalpha() and word.text not in names for word in subject_words(rest))
    return has_subject or len(words_outside("recall.padding", rest)) > 2


def _position(text: str) -> PositionQuestion | None:
    clauses = [" ".join(clause.split()) for clause in _CLAUSE.findall(readable(text))]
    for clause in clauses:
        # Every message is read, so the longer patterns are tried only if it has a "first" or a "last".
        if len(clause) > _LONGEST_CLAUSE or not pattern("<recall.nth>", folded=True).search(clause):
            continue
        for language in languages().values():
            for question, match in _questions(clause, language):
                if _is_request(match, language, alone=len(clauses) == 1):
                    return question
    return None


def _questions(clause: str, language: Language) -> Iterator[tuple[PositionQuestion, re.Match[str]]]:
    only = frozenset({language.code})
    nth = pattern("<recall.nth>", only, folded=True)
    if not nth.search(clause):
        return
    for what in ("question", "customer_message", "agent_message"):
        for match in pattern(f"{EDGE}<recall.nth_{what}>{EDGE}", only, folded=True).finditer(clause):
            # The last ordinal decides, as in "what I just asked first".
            for ordinal in nth.findall(match[0])[-1:]:
                yield PositionQuestion(what, int(meanings("recall.nth", only)[ordinal])), match


def _is_request(match: re.Match[str], language: Language, alone: bool) -> bool:
    """Tell a request from "that was my last question" and "my second question: ..."."""
    clause = match.string
    rest = f"{clause[: match.start()]} {clause[match.end() :]}"
    if any(word.text not in language.stop for word in words_outside("recall.padding", rest)):
        return False
    is_bare = alone and len(rest.strip()) <= _LONGEST_COURTESY
    return is_bare or is_question(clause) or bool(pattern("<recall.asking>", folded=True).search(clause))
