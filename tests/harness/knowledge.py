"""Searching a store's passages by words, with no turn and no server."""

from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.searcher import find
from deskwren_storage.repositories.knowledge.articles import ArticleKind


def search(tx, question, most=5, kind=ArticleKind.ARTICLE):
    """What `articles search` lists."""
    corpus = Corpus(tx)
    return corpus.best_of_each(find(tx, corpus, [question]).ranked, kind)[:most]


def relevant_passages(tx, question, most=3):
    """The passages that no-model mode may quote."""
    corpus = Corpus(tx)
    return [corpus.passage(position) for position in find(tx, corpus, [question]).relevant[:most]]


def last_record(call):
    """The last line of data in a prompt, which is where the best passage belongs."""
    return [line for line in call.system.splitlines() if line.startswith(">")][-1]
