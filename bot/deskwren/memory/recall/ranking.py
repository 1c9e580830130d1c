"""Ranking a whole chat against a question: BM25, plus scores for neighbouring messages and for dates."""

from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from math import log
from statistics import fmean

from deskwren.language.terms import query_words
from deskwren.memory.recall.dates import Period, period_in
from deskwren.memory.recall.subjects import readable, subject_words
from deskwren_storage.records import Message, Position
from deskwren_storage.store import Transaction

Scores = dict[Position, float]

_SATURATION = 1.2
_LENGTH_PENALTY = 0.3
_VAGUE_WEIGHT = 0.5
_POSTINGS_READ = 5000

# An answer seldom repeats its question's words, so the two messages on each side of a match get these
# shares of its score, if they were sent in the same session.
_SHARES_AFTER = (0.65, 0.5)
_SHARES_BEFORE = (0.4, 0.35)
_MATCHES_WITH_NEIGHBOURS = 60
_HOUR = 3_600_000_000
_SESSION_GAP = 6 * _HOUR

# People write about a day during the week after it.
_WEEK = 7 * 24 * _HOUR
_WEEK_AFTER_WEIGHT = 0.7


def ranked(tx: Transaction, chat: str, question: str, limit: int) -> list[Message]:
    text = readable(question)
    total = tx.messages.count(chat)
    by_word = _word_scores(tx, chat, text, total)
    best = _top(_summed(by_word), _MATCHES_WITH_NEIGHBOURS)
    neighbours = {match: _neighbours(tx, chat, match) for match in best}
    parts = [_with_neighbours(scores, neighbours) for scores in by_word]
    if period := period_in(text)[0]:
        parts.append(_date_scores(tx, chat, period, total))
    return tx.messages.at_places(chat, _top(_summed(parts), limit))


def rarity(holding: int, messages: int) -> float:
    """BM25's weight for a word that `holding` of the chat's messages have."""
    return log(1 + (max(messages - holding, 0) + 0.5) / (holding + 0.5))


def _word_scores(tx: Transaction, chat: str, text: str, total: int) -> list[Scores]:
    """For each of the question's words that the chat has, the scores of the messages that hold it."""
    found = {
        word: postings
        for word in query_words(text, characters=True)
        if (postings := tx.terms.postings(chat, word.forms, _POSTINGS_READ))
    }
    if not found:
        return []
    usual_length = fmean(posting.length for postings in found.values() for posting in postings)
    subject = {word.text for word in subject_words(text)}
    by_word = []
    for word, postings in found.items():
        holding = len(postings) if len(postings) < _POSTINGS_READ else tx.terms.count(chat, word.forms, total)
        weight = rarity(holding, total) * (1 if word.text in subject else _VAGUE_WEIGHT)
        by_word.append(
            {place: weight * _term_frequency(n, length / usual_length) for place, n, length in postings}
        )
    return by_word


def _term_frequency(occurrences: int, relative_length: float) -> float:
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * relative_length)
    return occurrences * (_SATURATION + 1) / (occurrences + damping)


def _neighbours(tx: Transaction, chat: str, match: Position) -> Scores:
    """The messages around one, each with the share of its score that they get."""
    shares = [
        *zip(tx.messages.places_after(chat, match, len(_SHARES_AFTER)), _SHARES_AFTER, strict=False),
        *zip(tx.messages.places_before(chat, match, len(_SHARES_BEFORE)), _SHARES_BEFORE, strict=False),
    ]
    return {place: share for place, share in shares if abs(place.at - match.at) < _SESSION_GAP}


def _with_neighbours(scores: Scores, neighbours: dict[Position, Scores]) -> Scores:
    """A word counts once for a message, so a run of weak matches cannot outweigh one good one."""
    raised = dict(scores)
    for match in neighbours.keys() & scores.keys():
        for place, share in neighbours[match].items():
            raised[place] = max(raised.get(place, 0), share * scores[match])
    return raised


def _date_scores(tx: Transaction, chat: str, period: Period, total: int) -> Scores:
    """A date is scored as a word that every message of that period has."""
    shares = {
        place: 1 if place < end else _WEEK_AFTER_WEIGHT
        for start, end in period.spans(tx, chat)
        for place in tx.messages.places_after(chat, start, _POSTINGS_READ, Position(end.at + _WEEK, 0))
    }
    weight = rarity(len(shares), total)
    return {place: share * weight for place, share in shares.items()}


def _summed(parts: Iterable[Scores]) -> Scores:
    total: defaultdict[Position, float] = defaultdict(float)
    for scores in parts:
        for place, score in scores.items():
            total[place] += score
    return total


def _top(scores: Scores, count: int) -> list[Position]:
    return nlargest(count, scores, key=lambda place: (scores[place], place))
