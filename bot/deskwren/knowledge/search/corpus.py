"""All the live passages with their vectors, which a process keeps until the shop's knowledge changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b

from deskwren.knowledge.search.index import PASSAGE_TOKENS
from deskwren.knowledge.search.records import Passage
from deskwren.knowledge.search.vectors import PassageVector, VectorIndex, unpacked
from deskwren.llm.tokens import estimate
from deskwren_storage.repositories.knowledge.articles import ArticleKind, PassageKind, StoredPassage
from deskwren_storage.store import Transaction

# A small shop is then searched with no statement.
_MOST_INDEXED_IN_MEMORY = 300


def embedded_text(passage: StoredPassage) -> str:
    return passage.gist or f"{passage.title}\n{passage.text}"


def digest_of(passage: StoredPassage) -> str:
    return blake2b(embedded_text(passage).encode(), digest_size=12).hexdigest()


def section_of(passage: StoredPassage) -> tuple[int, str, PassageKind]:
    """The same for all passages under one heading."""
    return passage.article, passage.title, passage.kind


class Corpus:
    """A passage is known by its position in `passages`."""

    def __init__(self, tx: Transaction, embedding_model: str | None = None) -> None:
        self.version = tx.articles.version()
        self.next_end = tx.articles.next_end()
        self.passages = tx.articles.live_passages()
        self.position_of = {(one.article, one.number): place for place, one in enumerate(self.passages)}
        self.with_digest: dict[str, list[int]] = defaultdict(list)
        self._first_of_kind: dict[tuple[int, PassageKind], int] = {}
        for position, passage in enumerate(self.passages):
            self.with_digest[digest_of(passage)].append(position)
            self._first_of_kind.setdefault((passage.article, passage.kind), position)
        self.article_count = sum(kind is PassageKind.ARTICLE for _, kind in self._first_of_kind)
        self.taught = {place for place, one in enumerate(self.passages) if one.kind.is_taught}
        self.index = tx.articles.whole_index() if len(self.passages) <= _MOST_INDEXED_IN_MEMORY else None
        self.vectors = self._read_vectors(tx, embedding_model) if embedding_model else None

    def _read_vectors(self, tx: Transaction, model: str) -> VectorIndex | None:
        # A server may give another length under the same name. The rest are then about to be replaced.
        lengths = Counter(tx.embeddings.dimensions(model).values())
        stored = tx.embeddings.vectors(model, max(lengths, key=lengths.__getitem__, default=0))
        vectors = [
            PassageVector(position, self.passages[position].article, unpacked(vector))
            for digest, vector in stored
            for position in self.positions([digest])
        ]
        return VectorIndex(vectors) if vectors else None

    def positions(self, digests: Iterable[str]) -> list[int]:
        return [position for digest in digests for position in self.with_digest.get(digest, ())]

    def shown_with(self, position: int) -> list[int]:
        """The passages to show together: a product's prices come with its description, and the reverse."""
        passage = self.passages[position]
        if not passage.kind.is_product:
            return [position]
        other = PassageKind.DESCRIPTION if passage.kind is PassageKind.PRICES else PassageKind.PRICES
        return sorted({position, self._first_of_kind.get((passage.article, other), position)})

    def name_of(self, position: int) -> str:
        passage = self.passages[position]
        return f"{passage.title} ({passage.source}, passage {passage.number + 1})"

    def passage(self, position: int) -> Passage:
        """For a person to read, so a paragraph comes with those around it."""
        found = self.passages[position]
        if found.kind.is_product:
            text = "\n".join(self.passages[one].text for one in self.shown_with(position))
        else:
            text = "\n\n".join(self.passages[one].text for one in self._around(position))
        return Passage(found.source, found.title, text)

    def _around(self, position: int) -> list[int]:
        """The passage, and as much of its section as fits the size of one: what follows, then what leads."""
        section, taken = section_of(self.passages[position]), [position]
        room = PASSAGE_TOKENS - estimate(self.passages[position].text)
        for onward in (range(position + 1, len(self.passages)), range(position - 1, -1, -1)):
            for other in onward:
                size = estimate(self.passages[other].text)
                if section_of(self.passages[other]) != section or size > room:
                    break
                taken.append(other)
                room -= size
        return sorted(taken)

    def best_of_each(self, ranked: Iterable[int], kind: ArticleKind) -> list[Passage]:
        """The first ranked passage of each article, or of each product."""
        best: dict[int, int] = {}
        for position in ranked:
            passage = self.passages[position]
            if passage.kind.is_product == (kind is ArticleKind.PRODUCT):
                best.setdefault(passage.article, position)
        return [self.passage(position) for position in best.values()]
