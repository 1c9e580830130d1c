"""Each language's stop words and stemmer, from the TOML files in this folder. `en.toml` explains them."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import snowballstemmer

from deskwren.text.normalize import fold

_DEFAULT = "en"


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    code: str
    script: str
    stemmer: str
    stop: frozenset[str]
    homographs: frozenset[str]
    irregular: dict[str, str]


@cache
def languages() -> dict[str, Language]:
    """By code, the default first."""
    found = {}
    for file in files(__name__).iterdir():
        if file.name.endswith(".toml"):
            code, data = file.name.removesuffix(".toml"), tomllib.loads(file.read_text(encoding="utf-8"))
            groups = [group.split("/") for group in fold(data.get("irregular", "")).split()]
            found[code] = Language(
                code,
                data["script"],
                data.get("stemmer", ""),
                stop=frozenset(fold(data["stop"]).split()),
                homographs=frozenset(fold(data.get("homographs", "")).split()),
                irregular={form: base for base, *forms in groups for form in forms},
            )
    return dict(sorted(found.items(), key=lambda item: (item[0] != _DEFAULT, item[0])))


@cache
def written_with(script: str) -> tuple[Language, ...]:
    return tuple(language for language in languages().values() if language.script == script)


def likeliest(words: Iterable[str], script: str) -> Language:
    """The language of that script which knows most of the words. A tie goes to the default."""
    voters = _voters()
    votes = Counter(language for word in words if word in voters for language in voters[word])
    return max(written_with(script), key=lambda language: votes.get(language, 0))


@lru_cache(maxsize=100_000)
def stem(word: str, language: Language) -> str:
    """Stems carry their language, so that Spanish `planes` does not find English `plan`."""
    # A stemmer keeps state while it works, so threads cannot share one.
    stemmer = snowballstemmer.stemmer(language.stemmer)
    stemmed: str = stemmer.stemWord(language.irregular.get(word, word))
    return stemmed if language.code == _DEFAULT else f"{stemmed}:{language.code}"


@cache
def _voters() -> dict[str, list[Language]]:
    voters = defaultdict(list)
    for language in languages().values():
        for word in language.stop | language.homographs:
            voters[word].append(language)
    return dict(voters)
