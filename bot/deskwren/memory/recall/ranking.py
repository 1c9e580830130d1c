"""Ranking a whole chat against a question."""

from collections import defaultdict
from heapq import nlargest

from deskwren.memory.recall.bm25 import rarity, strength
from deskwren.memory.recall.nearby import message_at
from deskwren.memory.recall.subjects import readable
from deskwren.terms import query_words
from deskwren_storage.records import Message, Place
from deskwren_storage.store import Transaction


def ranked(tx: Transaction, chat: str, question: str, limit: int) -> list[Message]:
    total = tx.messages.count(chat)
    scores: defaultdict[Place, float] = defaultdict(float)
    for word in query_words(readable(question), characters=True):
        postings = tx.terms.postings(chat, word.forms, 5000)
        for one in postings:
            scores[one.place] += rarity(len(postings), total) * strength(one.occurrences, one.length, 15)
    best = nlargest(limit, scores, key=lambda place: (scores[place], place))
    return [message for place in best if (message := message_at(tx, chat, place))]
