"""The vectors of the shop's texts, by model and by the text's hash."""

from collections.abc import Iterable, Iterator, Mapping

from deskwren_storage.repositories.base import Repository

_ROWS_PER_BATCH = 500


class Embeddings(Repository):
    def save(self, model: str, dimensions: int, vectors: Mapping[str, str]) -> None:
        self._sql.run_many(
            "INSERT INTO embeddings (model, digest, dimensions, vector) VALUES (?, ?, ?, ?) ON CONFLICT"
            " (digest, model) DO UPDATE SET dimensions = excluded.dimensions, vector = excluded.vector",
            ((model, digest, dimensions, vector) for digest, vector in sorted(vectors.items())),
        )

    def dimensions(self, model: str) -> dict[str, int]:
        """The length of each vector of the model, by digest."""
        return dict(self._sql.rows("SELECT digest, dimensions FROM embeddings WHERE model = ?", model))

    def vectors(self, model: str, dimensions: int) -> Iterator[tuple[str, str]]:
        """Each digest with its vector."""
        after = ""
        while rows := self._sql.rows(
            "SELECT digest, vector FROM embeddings WHERE digest > ? AND model = ? AND dimensions = ?"
            " ORDER BY digest LIMIT ?",
            *(after, model, dimensions, _ROWS_PER_BATCH),
        ):
            yield from ((digest, vector) for digest, vector in rows)
            after = rows[-1][0]

    def digests(self) -> set[str]:
        """Of all models."""
        return {digest for (digest,) in self._sql.rows("SELECT DISTINCT digest FROM embeddings")}

    def delete(self, digests: Iterable[str]) -> None:
        self._sql.run_many("DELETE FROM embeddings WHERE digest = ?", ((digest,) for digest in digests))
