"""The shop's articles, their passages, and the index that finds them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from deskwren_storage.database import marks
from deskwren_storage.repository import Repository


class Weights(NamedTuple):
    passage: int
    article: int
    titled: bool


class IndexedPassage(NamedTuple):
    title: str
    text: str
    terms: Mapping[str, Weights]


class IndexedArticle(NamedTuple):
    title: str
    passages: Sequence[IndexedPassage]


class Hit(NamedTuple):
    article: int
    passage: int
    weight: int
    article_weight: int
    titled: int


class Listed(NamedTuple):
    source: str
    title: str
    passages: int


class Articles(Repository):
    def add(self, source: str, articles: Sequence[IndexedArticle]) -> None:
        vocabulary: Counter[str] = Counter()
        for title, passages in articles:
            article = self._sql.value(
                "INSERT INTO articles (source, title, added_at) VALUES (?, ?, ?) RETURNING id",
                *(source, title, self._now),
            )
            self._sql.run_many(
                "INSERT INTO article_passages (article, number, title, text) VALUES (?, ?, ?, ?)",
                ((article, number, one.title, one.text) for number, one in enumerate(passages)),
            )
            self._sql.run_many(
                "INSERT INTO article_terms (article, passage, term, weight, article_weight, titled) "
                "VALUES (?, ?, ?, ?, ?, ?)",
                (
                    (article, number, term, weights.passage, weights.article, int(weights.titled))
                    for number, one in enumerate(passages)
                    for term, weights in one.terms.items()
                ),
            )
            vocabulary.update(term for one in passages for term in one.terms)
        self._sql.run_many(
            "INSERT INTO article_vocabulary (term, passages) VALUES (?, ?) "
            "ON CONFLICT (term) DO UPDATE SET passages = article_vocabulary.passages + excluded.passages",
            vocabulary.items(),
        )

    def remove(self, source: str) -> int:
        """Return how many articles the source had."""
        of_source = "article IN (SELECT id FROM articles WHERE source = ?)"
        used = self._sql.rows(
            f"SELECT count(*), term FROM article_terms WHERE {of_source} GROUP BY term", source
        )
        self._sql.run_many("DELETE FROM article_vocabulary WHERE passages <= ? AND term = ?", used)
        self._sql.run_many("UPDATE article_vocabulary SET passages = passages - ? WHERE term = ?", used)
        self._sql.run(f"DELETE FROM article_terms WHERE {of_source}", source)
        self._sql.run(f"DELETE FROM article_passages WHERE {of_source}", source)
        return self._sql.run("DELETE FROM articles WHERE source = ?", source)

    def exist(self) -> bool:
        return self._sql.row("SELECT 1 FROM articles LIMIT 1") is not None

    def count_passages(self) -> int:
        return int(self._sql.value("SELECT count(*) FROM article_passages"))

    def listed(self) -> list[Listed]:
        rows = self._sql.rows(
            "SELECT source, title, (SELECT count(*) FROM article_passages WHERE article = articles.id) "
            "FROM articles ORDER BY id"
        )
        # Sorted here, because the two databases collate differently.
        return sorted((Listed(*row) for row in rows), key=lambda one: one.source)

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        """How many passages have each of the terms, for those that any has."""
        if not terms:
            return {}
        statement = f"SELECT term, passages FROM article_vocabulary WHERE term IN ({marks(terms)})"
        return dict(self._sql.rows(statement, *terms))

    def hits(self, term: str, most: int) -> list[Hit]:
        """The passages in which the term weighs most."""
        rows = self._sql.rows(
            "SELECT article, passage, weight, article_weight, titled FROM article_terms WHERE term = ? "
            "ORDER BY weight DESC, article DESC, passage DESC LIMIT ?",
            *(term, most),
        )
        return list(map(Hit._make, rows))

    def passage(self, article: int, number: int) -> tuple[str, str, str]:
        """Its source, title and text."""
        [(source, title, text)] = self._sql.rows(
            "SELECT source, article_passages.title, text FROM article_passages "
            "JOIN articles ON articles.id = article WHERE article = ? AND number = ?",
            *(article, number),
        )
        return source, title, text
