"""Storing vectors as text, and finding those nearest to a question's."""

import base64
from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from deskwren.llm.embeddings import Vectors

SHORTLIST = 400
"""How many vectors are compared exactly. Among more, their signs alone choose these first."""
_SAMPLE = 200
_ARTICLE_SHARE = 0.3
"""How much of a passage's vector comes from its whole article."""


def packed(vector: Vectors) -> str:
    return base64.b64encode(vector.astype("<f2").tobytes()).decode()


def unpacked(text: str) -> NDArray[np.float16]:
    return np.frombuffer(base64.b64decode(text), "<f2")


class PassageVector(NamedTuple):
    position: int
    article: int
    vector: NDArray[np.float16]


class VectorIndex:
    def __init__(self, vectors: Iterable[PassageVector]) -> None:
        """There is at least one vector, and all have one length."""
        ordered = sorted(vectors, key=attrgetter("position"))
        step = max(1, len(ordered) // _SAMPLE)
        self.dimensions = len(ordered[0].vector)
        self._positions = np.array([one.position for one in ordered])
        # All of a tea shop's texts are about tea. Taking their mean away leaves what tells them apart.
        self._centre = np.mean([one.vector for one in ordered[::step]], axis=0, dtype=np.float32)
        # Filled in place, because joining the articles' rows would hold them all twice.
        self._rows, start = np.empty((len(ordered), self.dimensions), np.float16), 0
        for _, own in groupby(ordered, key=attrgetter("article")):
            rows = self._of_article([one.vector for one in own])
            self._rows[start : start + len(rows)] = rows
            start += len(rows)
        self._sample = self._rows[::step].astype(np.float32)
        self._signs = _signs_of(self._rows)

    def _of_article(self, vectors: list[NDArray[np.float16]]) -> NDArray[np.float16]:
        centred = np.stack(vectors) - self._centre
        units = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-6)
        blended: Vectors = (1 - _ARTICLE_SHARE) * units + _ARTICLE_SHARE * units.mean(axis=0)
        return blended.astype(np.float16)

    def nearest(self, question: Vectors, also: Iterable[int]) -> dict[int, float]:
        """By position, the similarity of the nearest passages and of those in `also`.

        Each model has its own range of cosines, so they are given in standard deviations above the mean.
        """
        question, chosen = question - self._centre, np.arange(len(self._rows))
        if len(chosen) > SHORTLIST:
            differing = np.bitwise_count(self._signs ^ _signs_of(question)).sum(axis=1, dtype=np.uint16)
            wanted = np.searchsorted(self._positions, list(also)).clip(max=len(chosen) - 1)
            chosen = np.union1d(np.argpartition(differing, SHORTLIST)[:SHORTLIST], wanted)
        usual, cosines = (
            _cosines(rows, question) for rows in (self._sample, self._rows[chosen].astype(np.float32))
        )
        scores = (cosines - usual.mean()) / (usual.std() or 1)
        return dict(zip(self._positions[chosen].tolist(), scores.tolist(), strict=True))


def _signs_of(vectors: NDArray[np.floating]) -> NDArray[np.uint64]:
    bits = np.packbits(vectors > 0, axis=-1)
    padding = np.zeros((*bits.shape[:-1], -bits.shape[-1] % 8), np.uint8)
    return np.concatenate([bits, padding], axis=-1).view(np.uint64)


def _cosines(rows: Vectors, question: Vectors) -> Vectors:
    # `@` would start BLAS threads, whose idle spinning costs more CPU than this small product.
    cosines: Vectors = np.einsum("ij,j->i", rows, question)
    return cosines
