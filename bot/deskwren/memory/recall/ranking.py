"""Ranking a whole chat against a question: BM25, helped by neighbouring messages and by dates."""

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
_VAGUE_WORTH = 0.5
_POSTINGS_READ = 5000

# An answer seldom repeats its question's words, so a message lends its own to the next two and the last two.
_LENT_FORWARD = (0.65, 0.5)
_LENT_BACK = (0.4, 0.35)
_LENDERS = 60
_HOUR = 3_600_000_000
_SAME_SITTING = 6 * _HOUR

# People tell of a day during the week that follows it.
_AFTERMATH = 7 * 24 * _HOUR
_AFTERMATH_WORTH = 0.7


def ranked(tx: Transaction, chat: str, question: str, limit: int) -> list[Message]:
    text = readable(question)
    total = tx.messages.count(chat)
    by_word = _word_scores(tx, chat, text, total)
    loans = {lender: _borrowers(tx, chat, lender) for lender in _top(_summed(by_word), _LENDERS)}
    parts = [_with_loans(scores, loans) for scores in by_word]
    if period := period_in(text)[0]:
        parts.append(_date_scores(tx, chat, period, total))
    return tx.messages.at_places(chat, _top(_summed(parts), limit))


def rarity(holding: int, messages: int) -> float:
    """BM25's worth of a word that `holding` of the chat's messages have."""
    return log(1 + (max(messages - holding, 0) + 0.5) / (holding + 0.5))


def _word_scores(tx: Transaction, chat: str, text: str, total: int) -> list[Scores]:
    """For each word that the chat has, what it earns the messages that hold it."""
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
        worth = rarity(holding, total) * (1 if word.text in subject else _VAGUE_WORTH)
        by_word.append({place: worth * _strength(n, length / usual_length) for place, n, length in postings})
    return by_word


def _strength(occurrences: int, relative_length: float) -> float:
    damping = _SATURATION * (1 - _LENGTH_PENALTY + _LENGTH_PENALTY * relative_length)
    return occurrences * (_SATURATION + 1) / (occurrences + damping)


def _borrowers(tx: Transaction, chat: str, lender: Position) -> Scores:
    """The messages around one, each with the share that it is lent."""
    shares = [
        *zip(tx.messages.places_after(chat, lender, len(_LENT_FORWARD)), _LENT_FORWARD, strict=False),
        *zip(tx.messages.places_before(chat, lender, len(_LENT_BACK)), _LENT_BACK, strict=False),
    ]
    return {place: share for place, share in shares if abs(place.at - lender.at) < _SAME_SITTING}


def _with_loans(scores: Scores, loans: dict[Position, Scores]) -> Scores:
    """A word counts once for a message, so a run of weak matches cannot outweigh one good one."""
    raised = dict(scores)
    for lender in loans.keys() & scores.keys():
        for place, share in loans[lender].items():
            raised[place] = max(raised.get(place, 0), share * scores[lender])
    return raised


def _date_scores(tx: Transaction, chat: str, period: Period, total: int) -> Scores:
    """A date counts as one more word, which the messages of that time hold."""
    shares = {
        place: 1 if place < end else _AFTERMATH_WORTH
        for start, end in period.spans(tx, chat)
        for place in tx.messages.places_after(chat, start, _POSTINGS_READ, Position(end.at + _AFTERMATH, 0))
    }
    worth = rarity(len(shares), total)
    return {place: share * worth for place, share in shares.items()}


def _summed(parts: Iterable[Scores]) -> Scores:
    total: defaultdict[Position, float] = defaultdict(float)
    for scores in parts:
        for place, score in scores.items():
            total[place] += score
    return total


def _top(scores: Scores, count: int) -> list[Position]:
    return nlargest(count, scores, key=lambda place: (scores[place], place))
