"""The shop's articles and products, their passages, and the index that finds them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple
from uuid import uuid4

from deskwren_storage.engine.database import Row, marks
from deskwren_storage.repositories.base import Repository
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.timestamps import moment, stamp

TAUGHT_SOURCE = "taught:"
"""How the source of a taught answer begins."""

_LONGEST_LOAD_SECONDS = 24 * 3600
_IDS_PER_STATEMENT = 1000
_VERSION = "knowledge_version"
_TAUGHT_VERSION = "taught_version"
_LAST_TAUGHT = "last_taught"
_IN_FORCE = "state = 'live' AND (ends_at IS NULL OR ends_at > ?)"
_TERM_COUNTS = "SELECT term, count(*) FROM article_terms WHERE article"
_HIT = "article, passage, weight, article_weight, titled"
_LIVE_BY_WEIGHT = (
    "(SELECT state FROM articles WHERE id = article) = 'live'"
    " ORDER BY weight DESC, article DESC, passage DESC"
)


class ArticleKind(StrEnum):
    ARTICLE = "article"
    PRODUCT = "product"


class PassageKind(StrEnum):
    """In the order in which they go into the prompt whole."""

    TEMPORARY = "temporary"
    """A taught answer with an end date."""
    TAUGHT = "taught"
    ARTICLE = "article"
    PRICES = "prices"
    DESCRIPTION = "description"

    @property
    def is_taught(self) -> bool:
        return self in (PassageKind.TEMPORARY, PassageKind.TAUGHT)

    @property
    def is_product(self) -> bool:
        return self in (PassageKind.PRICES, PassageKind.DESCRIPTION)


class Weights(NamedTuple):
    passage: int
    article: int
    titled: bool


class IndexedPassage(NamedTuple):
    title: str
    text: str
    terms: Mapping[str, Weights]
    kind: PassageKind
    gist: str


class IndexedArticle(NamedTuple):
    title: str
    passages: Sequence[IndexedPassage]
    kind: ArticleKind


class StoredPassage(NamedTuple):
    article: int
    number: int
    source: str
    title: str
    text: str
    gist: str
    kind: PassageKind
    taught_on: str = ""
    last_day: str = ""
    """Like `taught_on`, an ISO date in the shop's time zone, or empty."""

    @property
    def is_statement(self) -> bool:
        """Whether it was taught with no question, and so has its first words for a title."""
        return self.kind.is_taught and " ".join(self.text.split()).startswith(self.title)


class Version(NamedTuple):
    """Each part changes whenever what it names does."""

    passages: str
    """The live passages and their vectors."""
    taught: str


class Hit(NamedTuple):
    article: int
    passage: int
    weight: int
    article_weight: int
    titled: int


class WholeIndex(NamedTuple):
    """It answers as the methods of `Articles` do, but from memory."""

    vocabulary: dict[str, int]
    all_hits: dict[str, list[Hit]]

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        return {term: self.vocabulary[term] for term in terms if term in self.vocabulary}

    def hits(self, term: str, most: int) -> list[Hit]:
        return self.all_hits.get(term, [])[:most]


class Listed(NamedTuple):
    source: str
    title: str
    taught_on: str
    last_day: str


class Articles(Repository):
    def stage(self, source: str, article: IndexedArticle) -> int:
        """Store an article where no search sees it yet, and return its id."""
        staged: int = self._sql.value(
            "INSERT INTO articles (source, title, kind, state, added_at)"
            " VALUES (?, ?, ?, 'staged', ?) RETURNING id",
            *(source, article.title, article.kind.value, self._now),
        )
        self.add_passages(staged, 0, article.passages)
        return staged

    def teach(
        self, article: IndexedArticle, today: date, last_day: date | None, ends_at: datetime | None
    ) -> str:
        """Put a taught answer in force, and return its source. No source is given out twice."""
        number = self._sql.value(
            "INSERT INTO state (chat, name, value) VALUES (?, ?, '1') ON CONFLICT (chat, name)"
            " DO UPDATE SET value = CAST(CAST(state.value AS BIGINT) + 1 AS TEXT) RETURNING value",
            *(SHOP, _LAST_TAUGHT),
        )
        source = f"{TAUGHT_SOURCE}{number}"
        self._sql.run(
            "UPDATE articles SET state = 'live', taught_on = ?, last_day = ?, ends_at = ? WHERE id = ?",
            *(str(today), str(last_day or ""), ends_at and stamp(ends_at), self.stage(source, article)),
        )
        self._renew(_VERSION, _TAUGHT_VERSION)
        return source

    def add_passages(self, staged: int, first: int, passages: Sequence[IndexedPassage]) -> None:
        """Number them from `first`."""
        self._sql.run_many(
            "INSERT INTO article_passages (article, number, title, text, kind, gist)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (
                (staged, number, one.title, one.text, one.kind.value, one.gist)
                for number, one in enumerate(passages, first)
            ),
        )
        self._sql.run_many(
            "INSERT INTO article_terms (article, passage, term, weight, article_weight, titled) "
            "VALUES (?, ?, ?, ?, ?, ?)",
            (
                (staged, number, term, weights.passage, weights.article, int(weights.titled))
                for number, one in enumerate(passages, first)
                for term, weights in one.terms.items()
            ),
        )
        self._add_to_vocabulary(Counter(term for one in passages for term in one.terms).items())

    def _add_to_vocabulary(self, counts: Iterable[Row]) -> None:
        self._sql.run_many(
            "INSERT INTO article_vocabulary (term, passages) VALUES (?, ?) "
            "ON CONFLICT (term) DO UPDATE SET passages = article_vocabulary.passages + excluded.passages",
            counts,
        )

    def _take_from_vocabulary(self, counts: Sequence[Row]) -> None:
        self._sql.run_many("DELETE FROM article_vocabulary WHERE term = ? AND passages <= ?", counts)
        self._sql.run_many(
            "UPDATE article_vocabulary SET passages = passages - ? WHERE term = ?",
            [(count, term) for term, count in counts],
        )

    def publish(self, staged: Sequence[int]) -> None:
        for start in range(0, len(staged), _IDS_PER_STATEMENT):
            some = staged[start : start + _IDS_PER_STATEMENT]
            self._sql.run(f"UPDATE articles SET state = 'live' WHERE id IN ({marks(some)})", *some)
        self.mark_changed()

    def retire(self, source: str, *others: str) -> int:
        """Hide the sources' articles, and return how many they had."""
        sources, retired = (source, *others), 0
        for start in range(0, len(sources), _IDS_PER_STATEMENT):
            some = sources[start : start + _IDS_PER_STATEMENT]
            retired += self._sql.run(
                f"UPDATE articles SET state = 'retired' WHERE source IN ({marks(some)}) AND state = 'live'",
                *some,
            )
        self.mark_changed()
        if any(one.startswith(TAUGHT_SOURCE) for one in sources):
            self._renew(_TAUGHT_VERSION)
        return retired

    def live_ids(self, sources: Sequence[str]) -> list[int]:
        select = "SELECT id FROM articles WHERE source = ? AND state = 'live'"
        return [article for source in sources for (article,) in self._sql.rows(select, source)]

    def override(self, articles: Sequence[int]) -> None:
        """Keep live or staged articles, but out of every search and of the vocabulary."""
        self._take_from_vocabulary(self._move(articles, ("live", "staged"), "overridden"))

    def overridden(self) -> list[tuple[int, str]]:
        """Their ids and sources."""
        rows = self._sql.rows("SELECT id, source FROM articles WHERE state = 'overridden' ORDER BY id")
        return [(article, source) for article, source in rows]

    def restore(self, overridden: Sequence[int]) -> None:
        self._add_to_vocabulary(self._move(overridden, ("overridden",), "live"))
        self.mark_changed()

    def retire_overridden(self, overridden: Sequence[int]) -> None:
        """Their terms are counted again, because `erase` takes them out."""
        self._add_to_vocabulary(self._move(overridden, ("overridden",), "retired"))

    def _move(self, articles: Sequence[int], before: Sequence[str], after: str) -> list[Row]:
        """Change the state of those in a state `before`. Return how many of their passages have each term."""
        update = f"UPDATE articles SET state = ? WHERE id = ? AND state IN ({marks(before)})"
        counts: Counter[str] = Counter()
        for article in articles:
            if self._sql.run(update, after, article, *before):
                counts.update(dict(self._sql.rows(f"{_TERM_COUNTS} = ? GROUP BY term", article)))
        return list(counts.items())

    def version(self) -> Version:
        """By this a process knows whether the passages that it keeps are still the live ones."""
        select = "SELECT name, value FROM state WHERE chat = ? AND name IN (?, ?)"
        found: dict[str, str] = dict(self._sql.cached_rows("state", select, SHOP, _VERSION, _TAUGHT_VERSION))
        return Version(found.get(_VERSION, ""), found.get(_TAUGHT_VERSION, ""))

    def next_end(self) -> datetime | None:
        """When the first of the answers in force ends. That changes no version."""
        ends_at = self._sql.value(f"SELECT min(ends_at) FROM articles WHERE {_IN_FORCE}", self._now)
        return moment(ends_at) if ends_at else None

    def mark_changed(self) -> None:
        self._renew(_VERSION)

    def _renew(self, *versions: str) -> None:
        # `State.set` would wait for every turn under way, which may as well finish with the old passages.
        self._sql.run_many(
            "INSERT INTO state (chat, name, value) VALUES (?, ?, ?)"
            " ON CONFLICT (chat, name) DO UPDATE SET value = excluded.value",
            ((SHOP, name, uuid4().hex) for name in versions),
        )

    def drop_ended(self) -> None:
        for (article,) in self._sql.rows("SELECT id FROM articles WHERE ends_at <= ?", self._now):
            self.erase(article)

    def unused(self) -> list[int]:
        """The retired articles, and those of a load that was killed."""
        rows = self._sql.rows(
            "SELECT id FROM articles WHERE state = 'retired' OR (state = 'staged' AND added_at < ?)",
            self._in(-_LONGEST_LOAD_SECONDS),
        )
        return [article for (article,) in rows]

    def erase(self, article: int, most: int | None = None) -> bool:
        """Delete the article, or only its last `most` passages. Say whether to call again."""
        last = self._sql.value("SELECT max(number) FROM article_passages WHERE article = ?", article) or 0
        first = max(0, last + 1 - most) if most else 0
        used = self._sql.rows(f"{_TERM_COUNTS} = ? AND passage >= ? GROUP BY term", article, first)
        self._take_from_vocabulary(used)
        self._sql.run("DELETE FROM article_terms WHERE article = ? AND passage >= ?", article, first)
        self._sql.run("DELETE FROM article_passages WHERE article = ? AND number >= ?", article, first)
        if not first:
            self._sql.run("DELETE FROM articles WHERE id = ?", article)
        return first > 0

    def listed(self, kind: ArticleKind = ArticleKind.ARTICLE) -> list[Listed]:
        rows = self._sql.rows(
            "SELECT source, title, taught_on, last_day FROM articles"
            f" WHERE {_IN_FORCE} AND kind = ? ORDER BY id",
            *(self._now, kind.value),
        )
        # Sorted here, because the two databases collate differently.
        return sorted((Listed(*row) for row in rows), key=_by_source)

    def frequencies(self, terms: Sequence[str]) -> dict[str, int]:
        """How many passages have each of the terms, for those that any has."""
        if not terms:
            return {}
        statement = f"SELECT term, passages FROM article_vocabulary WHERE term IN ({marks(terms)})"
        return dict(self._sql.rows(statement, *terms))

    def hits(self, term: str, most: int) -> list[Hit]:
        """The passages in which the term weighs most."""
        rows = self._sql.rows(
            f"SELECT {_HIT} FROM article_terms WHERE term = ? AND {_LIVE_BY_WEIGHT} LIMIT ?", term, most
        )
        return list(map(Hit._make, rows))

    def whole_index(self) -> WholeIndex:
        """Every term's frequency and hits. It is for a small shop."""
        index = WholeIndex(dict(self._sql.rows("SELECT term, passages FROM article_vocabulary")), {})
        for term, *hit in self._sql.rows(f"SELECT term, {_HIT} FROM article_terms WHERE {_LIVE_BY_WEIGHT}"):
            index.all_hits.setdefault(term, []).append(Hit._make(hit))
        return index

    def live_passages(self) -> list[StoredPassage]:
        """By source, so that loading the same files in another order gives the same list."""
        rows = self._sql.rows(
            "SELECT article, number, source, article_passages.title, text, gist, article_passages.kind,"
            " taught_on, last_day FROM article_passages JOIN articles ON articles.id = article"
            f" WHERE {_IN_FORCE}",
            self._now,
        )
        passages = (
            StoredPassage._make((*row, PassageKind(kind), taught_on, last_day))
            for *row, kind, taught_on, last_day in rows
        )
        return sorted(passages, key=lambda one: (_by_source(one), one.article, one.number))


def _by_source(one: Listed | StoredPassage) -> tuple[bool, str]:
    """Taught answers come last, and keep the order in which they were taught."""
    return (True, "") if one.taught_on else (False, one.source)
