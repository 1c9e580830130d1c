"""Noticing files that largely repeat each other, so that an old price does not stand beside a new one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from deskwren.knowledge.search.records import Article
from deskwren.parsing.tables import usual_headers
from deskwren_storage.repositories.knowledge.articles import PassageKind, StoredPassage

_LARGELY = 0.6
# A sentence that more files share is boilerplate.
_MOST_SHARING = 20
_MOST_WARNINGS = 10
_SENTENCE_END = re.compile(r"[.!?]\s|[\n。！？›]")
_NOT_LETTERS = re.compile(r"[\W\d_]+")
# A bare number is not among these, since zone-1 and zone-2 are different subjects.
_VERSION_MARK = re.compile(r"\(\d+\)| \d$|(?<![^\W_])v\d+|20\d\d(?:[-_.]?\d\d){0,2}")

Sentences = dict[int, int]
"""The length of each sentence by its hash. Figures are left out, since they are what changes."""


@dataclass(slots=True)
class Repeats:
    superseded: dict[str, str] = field(default_factory=dict)
    """For each older version of a file, the newer one."""
    alike: list[tuple[str, str]] = field(default_factory=list)
    """Pairs with unrelated names, which may be meant, as the terms of two countries are."""


def find_repeats(
    new: Mapping[str, Sequence[Article]], modified: Mapping[str, float], stored: Iterable[StoredPassage]
) -> Repeats:
    texts: dict[str, Sentences] = defaultdict(dict)
    for passage in stored:
        if passage.kind is PassageKind.ARTICLE and passage.source not in new:
            texts[passage.source].update(_sentences(passage.title, passage.text))
    for source in sorted(new, key=lambda source: (modified.get(source, 0), len(source), source)):
        for article in new[source]:
            for section in article.sections:
                texts[source].update(_sentences(article.title, *section.headings, section.text))

    repeats, holders = Repeats(), defaultdict[int, list[str]](list)
    sizes = {source: sum(sentences.values()) for source, sentences in texts.items()}
    for source, sentences in texts.items():
        shared = Counter[str]()
        for sentence, length in sentences.items():
            if source in new and len(holders[sentence]) <= _MOST_SHARING:
                shared.update(dict.fromkeys(holders[sentence], length))
            holders[sentence].append(source)
        for older, length in shared.items():
            if length >= _LARGELY * sizes[older] and _plain_name(older) == _plain_name(source):
                repeats.superseded[older] = source
            elif length >= _LARGELY * min(sizes[older], sizes[source]):
                repeats.alike.append((source, older))
    repeats.alike = [pair for pair in repeats.alike if repeats.superseded.keys().isdisjoint(pair)]
    return repeats


def repeat_warnings(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """Each pair has the newer source first."""
    return [
        f"Warning: {newer} largely repeats {older}, and the bot may quote either. "
        f'If that one is out of date, run: deskwren articles remove "{older}"'
        for newer, older in pairs[:_MOST_WARNINGS]
    ]


def _sentences(*texts: str) -> Iterator[tuple[int, int]]:
    for sentence in _SENTENCE_END.split("\n".join(texts).casefold()):
        if letters := _NOT_LETTERS.sub("", sentence):
            yield hash(letters), len(letters)


def _plain_name(source: str) -> tuple[str, ...]:
    """The path without its suffix, and without what a browser or a person adds to a copy's name."""
    path, versions = PurePosixPath(source.casefold()), usual_headers("file_names")["versions"]
    words = re.findall(r"[^\W_]+", _VERSION_MARK.sub(" ", path.stem))
    return (str(path.parent), *(word for word in words if word not in versions))
