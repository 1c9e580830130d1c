"""Questions that name a message by its place in the chat: "what did I ask first?"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from deskwren.language.stemming import languages
from deskwren.language.terms import fold
from deskwren.memory.recall.cues import all_cues, any_of, phrases, whole
from deskwren.memory.recall.subjects import is_question, readable, subject_words, words_outside
from deskwren_storage.records import END, Message, Role
from deskwren_storage.store import Transaction

_CLAUSE = re.compile(r"[^.,;:!?。、\n]+[.,;:!?。、]?")
_LONGEST_CLAUSE = 160
_MESSAGES_READ = 200


@dataclass(frozen=True, slots=True)
class PositionQuestion:
    what: str
    """`question`, or any message of the `customer` or the `agent`."""
    nth: int
    """1 is the first, and -1 the latest."""


@dataclass(frozen=True, slots=True)
class _Form:
    """One way to ask, with the ordinals and stop words of its language."""

    pattern: re.Pattern[str]
    what: str
    numbers: dict[str, int]
    stop: frozenset[str]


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
    role = Role.AGENT if position.what == "agent" else Role.CUSTOMER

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
    rest, introduces = _introduction().subn(" ", " ".join(one for one in folded.split() if "@" not in one))
    # A long name goes on past the two words that were cut.
    names = {fold(one) for one in re.findall(r"\w+", text[:_LONGEST_CLAUSE]) if introduces and one.istitle()}
    has_subject = any(word.text.isalpha() and word.text not in names for word in subject_words(rest))
    return has_subject or len(words_outside("padding", rest)) > 2


@cache
def _introduction() -> re.Pattern[str]:
    """A cue and the name after it: up to two words, or three Chinese characters."""
    name = r"(?: is)?(?:(?: [^\W\d]+){1,2}|[^\W\d]{1,3})?"
    return re.compile(phrases("introductions").pattern + name)


def _position(text: str) -> PositionQuestion | None:
    clauses = [" ".join(clause.split()) for clause in _CLAUSE.findall(readable(text))]
    for clause in clauses:
        if len(clause) > _LONGEST_CLAUSE:
            continue
        for form in _forms_for(clause):
            if (match := form.pattern.search(clause)) and _is_request(match, form, alone=len(clauses) == 1):
                nth = next((cue for cue in match.groupdict().values() if cue), None)
                return PositionQuestion(form.what, form.numbers[nth] if nth else -1)
    return None


def _is_request(match: re.Match[str], form: _Form, alone: bool) -> bool:
    """Tell a request from "that was my last question" and "my second question: ..."."""
    clause = match.string
    rest = f"{clause[: match.start()]} {clause[match.end() :]}"
    if any(word.text not in form.stop for word in words_outside("padding", rest)):
        return False
    is_bare = alone and len(rest.strip()) <= len("please")
    return is_bare or is_question(clause) or phrases("asking").search(clause) is not None


def _forms_for(clause: str) -> Iterator[_Form]:
    """Every message is read, so forms that need a "first" or a "last" are tried only if it has one."""
    for nth, forms in _forms():
        has_nth = nth.search(clause) is not None
        yield from (form for form in forms if has_nth or not form.pattern.groupindex)


@cache
def _forms() -> list[tuple[re.Pattern[str], list[_Form]]]:
    by_language = []
    for cues in all_cues():
        numbers, forms = cues.numbered("nth"), []
        nth = any_of(list(numbers))
        for what, templates in cues.data["position"].items():
            for template in templates:
                first, *rest = template.split("<nth>")
                slots = (f"(?P<n{n}>{nth}){part}" for n, part in enumerate(rest))
                pattern = re.compile(whole(first + "".join(slots)))
                forms.append(_Form(pattern, what, numbers, languages()[cues.code].stop))
        by_language.append((re.compile(nth), forms))
    return by_language
