"""Grouping questions by what they are about."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from deskwren.language.intents import sentences
from deskwren.memory.recall.subjects import is_question, readable, subject_words

T = TypeVar("T")
Subject = frozenset[str]


def stems_of(text: str) -> Subject:
    """The stems of its subject words. "Yes, for $5" has none."""
    return frozenset(word.forms[0] for word in subject_words(readable(text)))


def subject_of(text: str) -> Subject:
    """Its stems, or else all of its letters as one."""
    return stems_of(text) or frozenset({"".join(filter(str.isalnum, readable(text)))})


def asked_in(message: str) -> str:
    """Its questions, without the greeting or introduction around them. With no question mark, all of it."""
    return " ".join(filter(is_question, sentences(message))) or message


def share_half(one: Subject, other: Subject) -> bool:
    return 2 * len(one & other) >= len(one | other)


def by_subject(
    items: Iterable[T],
    question_of: Callable[[T], str],
    are_same: Callable[[Subject, Subject], bool] = share_half,
) -> list[list[T]]:
    """The largest group first. An item joins a group if it has the subject of that group's first item."""
    groups: list[tuple[Subject, list[T]]] = []
    with_word: defaultdict[str, list[int]] = defaultdict(list)
    for item in items:
        words = subject_of(asked_in(question_of(item)))
        sharing = Counter(number for word in words for number in with_word[word])
        same = (one for one, _ in sharing.most_common() if are_same(words, groups[one][0]))
        if (number := next(same, None)) is None:
            number = len(groups)
            groups.append((words, []))
            for word in words:
                with_word[word].append(number)
        groups[number][1].append(item)
    return sorted((members for _, members in groups), key=len, reverse=True)
