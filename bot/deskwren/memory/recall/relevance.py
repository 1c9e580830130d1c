"""Deciding whether a new message is about older ones, at a cost that does not grow with the chat."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest

from deskwren.language.cues import pattern
from deskwren.language.stemming import stems
from deskwren.language.terms import Word, terms
from deskwren.memory.recall.dates import Period, period_in
from deskwren.memory.recall.ranking import rarity
from deskwren.memory.recall.subjects import is_question, readable, subject_words
from deskwren_storage.records import Message, Position, Role
from deskwren_storage.store import Transaction

MOST_RECALLED = 4

# These bound the work for one burst.
_MESSAGES_COUNTED = 1000
_WORDS_LOOKED_UP = 48
_POSTINGS_READ = 120
_CANDIDATES = 8

_LEAST_SHARE = 0.25
"""Of a sentence's subject words, how many an older message must have."""
_NEARLY_THE_SAME = 0.75
_SENTENCE = re.compile(r"(?<=[.!?])\s+|[。\n]|(?<=[!?,])(?=[^\x00-\u2fff])")


@dataclass(frozen=True, slots=True)
class _Match:
    message: Message
    score: float
    subject: frozenset[str]


def relevant_messages(
    tx: Transaction, chat: str, burst: Sequence[Message], before: Position
) -> list[Message]:
    text = readable("\n".join(message.text for message in burst))
    stored = [message for message in burst if message.id]
    before = min([before, *(message.place for message in stored)])
    points_back = pattern("<recall.back>", folded=True).search(text) is not None
    if points_back:
        period, rest = period_in(text)
        if period and not subject_words(rest):
            return _said_during(tx, chat, period, before)
    sentences = [words for sentence in _SENTENCE.split(text) if (words := subject_words(sentence))]
    if not sentences:
        return []
    weights = _word_weights(tx, chat, [word for words in sentences for word in words], stored)
    matches = []
    for message in _candidates(tx, chat, weights, before):
        held = set(terms(message.text))
        shared = {word for word in weights if not held.isdisjoint(word.forms)}
        if points_back or any(_covers(shared, words) for words in sentences):
            matches.append(_Match(message, sum(weights[word] for word in shared), _subject(message.text)))
    subject = _subject(text)
    if not points_back and sum(_alike(match.subject, subject) for match in matches) > 1:
        # The customer keeps saying this. Neither it nor its usual answer is shown again.
        matches = [one for one in matches if sum(_alike(one.subject, two.subject) for two in matches) == 1]
    return _with_answers(tx, chat, _best(matches), before)


def _said_during(tx: Transaction, chat: str, period: Period, before: Position) -> list[Message]:
    """The first messages of that day or month that have a subject."""
    for start, end in period.spans(tx, chat):
        if places := tx.messages.places_after(chat, start, 3 * MOST_RECALLED, min(end, before)):
            return [one for one in tx.messages.at_places(chat, places) if _subject(one.text)][:MOST_RECALLED]
    return []


def _word_weights(tx: Transaction, chat: str, words: list[Word], burst: list[Message]) -> dict[Word, float]:
    """The weight of each word that the chat has, leaving out those that it has too often."""
    own = [set(terms(message.text)) for message in burst]
    total = tx.messages.count_up_to(chat, _MESSAGES_COUNTED) - len(own)
    # Even in a short chat, a subject comes up in a message, its answer, and a turn or two more.
    most = max(2, min(total // 3, 6), total // 8)
    weights = {}
    for word in list(dict.fromkeys(words))[-_WORDS_LOOKED_UP:]:
        holding = tx.terms.count(chat, word.forms, most + len(own) + 1)
        holding -= sum(not held.isdisjoint(word.forms) for held in own)
        if 0 < holding <= most:
            weights[word] = rarity(holding, total)
    return weights


def _candidates(tx: Transaction, chat: str, weights: dict[Word, float], before: Position) -> list[Message]:
    """The rarest words are read first, so that the limit on postings drops only matches of commoner words."""
    scores: defaultdict[Position, float] = defaultdict(float)
    budget = _POSTINGS_READ
    for word in sorted(weights, key=weights.__getitem__, reverse=True):
        if budget <= 0:
            break
        for posting in tx.terms.postings(chat, word.forms, budget, before):
            scores[posting.place] += weights[word]
            budget -= 1
    # Among equal scores, keep the latest messages and also the first, which introduced the subject.
    places = nlargest(_CANDIDATES - 1, scores, key=lambda place: (scores[place], place))
    first = min(scores, key=lambda place: (-scores[place], place), default=None)
    places += [first] if first and first not in places else []
    return tx.messages.at_places(chat, places)


def _covers(shared: set[Word], sentence: list[Word]) -> bool:
    """Whether the shared words are more than a chance overlap with the sentence."""
    found = [word for word in sentence if word in shared]
    if len(found) < len(sentence) and all(map(_is_weak, found)):
        return False
    # About every other pair of Chinese characters straddles two words, and can match nothing.
    size = sum(0.6 if word.unspaced else 1 for word in sentence)
    is_identifier = any(len(word.text) > 4 and not word.text.isalpha() for word in found)
    return is_identifier or len(found) > 2 or len(found) >= _LEAST_SHARE * size


def _is_weak(word: Word) -> bool:
    """A colour fits any product, and a lone Chinese character is part of many words."""
    return len(word.text) == 1 or not stems("recall.qualities").isdisjoint(word.forms)


def _best(matches: list[_Match]) -> list[Message]:
    """Those near the top score, without repeats. Among equal scores, the customer's statements come first."""

    def rank(match: _Match) -> tuple[float, bool, bool, Position]:
        message = match.message
        return (
            round(match.score, 6),
            not is_question(message.text),
            message.role is Role.CUSTOMER,
            message.place,
        )

    kept: list[_Match] = []
    for match in sorted(matches, key=rank, reverse=True):
        if kept and match.score < kept[0].score / 2:
            break
        if not any(match.subject == other.subject and _same_numbers(match, other) for other in kept):
            kept.append(match)
    return [match.message for match in kept]


def _with_answers(tx: Transaction, chat: str, messages: list[Message], before: Position) -> list[Message]:
    """An answer seldom repeats the words of its question, so it is recalled with it."""
    recalled: dict[int, Message] = {}
    for message in messages[:MOST_RECALLED]:
        recalled[message.id] = message
        if is_question(message.text):
            for answer in tx.messages.at_places(
                chat, tx.messages.places_after(chat, message.place, 1, before)
            ):
                if answer.role is not message.role:
                    recalled[answer.id] = answer
    return list(recalled.values())[:MOST_RECALLED]


def _subject(text: str) -> frozenset[str]:
    return frozenset(word.forms[0] for word in subject_words(readable(text)))


def _same_numbers(one: _Match, other: _Match) -> bool:
    return re.findall(r"\d+", one.message.text) == re.findall(r"\d+", other.message.text)


def _alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= _NEARLY_THE_SAME * len(one | other)
