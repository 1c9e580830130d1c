"""Reading what the drafting model wrote. Small models keep to the form that was asked for only loosely."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from deskwren.memory.recall.subjects import is_question
from deskwren.parsing.tables import header_key, usual_headers
from deskwren.text.sanitize import one_line, storable
from deskwren_prompts import LANGUAGES, locale

_FENCE = re.compile(r"^\s*```\w*|```\s*$", re.MULTILINE)
_LINE_MARKS = re.compile(r"^[ \t]*(?:(?:[-•>#]+|\d{1,2}[.)])[ \t]+)+|\*+|`+", re.MULTILINE)
_LABEL = re.compile(r"(?:^|(?<=[?？]))[ \t]*([^\W\d_]{1,12}) ?\d? ?[:：]", re.MULTILINE)
_JSON = re.compile(r'(?:\[\s*)?\{\s*["\']|\[\s*"')
_VERDICT = re.compile(r"\b(NONE|KNOWN|SAME)\b\W*(\d{1,15})?")
_ONLY_VERDICT = re.compile(rf"\W*{_VERDICT.pattern}\W*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Verdict:
    word: str
    """NONE, KNOWN or SAME."""
    number: int


@dataclass(frozen=True, slots=True)
class Written:
    question: str
    """Empty if the model left out the form. The answer may then be its remarks on the task."""
    answer: str


def read_output(text: str) -> Verdict | Written:
    """Of several questions, the first. What stands before it, or after its answer's paragraph, is dropped."""
    text = _FENCE.sub("", text)
    if start := _JSON.search(text):
        return _from_json(text[start.start() :])
    return _from_text(text)


def _from_text(text: str) -> Verdict | Written:
    text = _LINE_MARKS.sub("", text).strip()
    question, answer = _labelled(text) or _unlabelled(text)
    answer = answer.strip().partition("\n\n")[0]
    # A model may give a verdict in the form, after it, or in the middle of a sentence.
    lines = (_ONLY_VERDICT.fullmatch(line) for line in (question, answer))
    if found := next(filter(None, lines), None) or _VERDICT.search(text):
        return Verdict(found[1].upper(), int(found[2] or 0))
    return Written(one_line(question), answer.strip())


def _labelled(text: str) -> tuple[str, str] | None:
    labels = [(one, role) for one in _LABEL.finditer(text) if (role := _roles().get(header_key(one[1])))]
    ends = [one.start() for one, _ in labels[1:]] + [len(text)]
    question = ""
    for (label, role), end in zip(labels, ends, strict=False):
        if role == "answer":
            return question or _unlabelled(text[: label.start()] + "\n")[0], text[label.end() : end]
        question = text[label.end() : end].strip()
    return _unlabelled(question) if question else None


def _unlabelled(text: str) -> tuple[str, str]:
    """A line that ends as a question is the question, and what follows is its answer."""
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if is_question(line.rstrip()[-1:]):
            return line, "\n".join(lines[number + 1 :])
    return "", text.replace("\n\n", "\n")


def _from_json(text: str) -> Verdict | Written:
    """JSON that is broken, or has no answer, gives an empty one."""
    with suppress(ValueError, RecursionError):
        fields = list(_texts(json.JSONDecoder(strict=False).raw_decode(text)[0]))
        by_role = {_roles().get(header_key(key)): value for key, value in reversed(fields)}
        if by_role.get("answer"):
            return _from_text(f"Q: {one_line(by_role.get('question', ''))}\nA: {by_role['answer']}")
        found = _from_text("\n".join(value for _, value in fields))
        if isinstance(found, Verdict) or found.question:
            return found
    return Written("", "")


def _texts(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, one in value.items():
            yield from _texts(one, name)
    elif isinstance(value, list):
        for one in value:
            yield from _texts(one, key)
    elif isinstance(value, str | int):
        yield key, storable(str(value))


@cache
def _roles() -> dict[str, str]:
    """A model may translate the labels. They are an FAQ's headers, or a language's usual initial."""
    headers = usual_headers("question_columns")
    roles: dict[str, str] = {}
    for role in ("question", "answer"):
        firsts = (locale(code).get("question_columns", {}).get(role, [""])[0][:1] for code in LANGUAGES)
        roles |= dict.fromkeys(filter(None, map(header_key, [*headers[role], *firsts])), role)
    return roles
