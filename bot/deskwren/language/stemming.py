"""Each language's stop words and stemmer, from the `[writing]` table of its locale."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

from Stemmer import Stemmer

from deskwren.language.cues import meanings, words
from deskwren_prompts import DEFAULT_LANGUAGE, LOCALES, locale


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
    for code in sorted(LOCALES, key=lambda code: code != DEFAULT_LANGUAGE):
        writing, only = locale(code).get("writing", {}), frozenset({code})
        found[code] = Language(
            code,
            writing.get("script", "latin"),
            writing.get("stemmer", ""),
            stop=words("writing.stop_words", only, folded=True),
            homographs=words("writing.homographs", only, folded=True),
            irregular=meanings("writing.irregular", only),
        )
    return found


@cache
def written_with(script: str) -> tuple[Language, ...]:
    """A language with neither stop words nor a stemmer plays no part in search terms."""
    return tuple(one for one in languages().values() if one.script == script and (one.stop or one.stemmer))


def likeliest(written: Iterable[str], script: str) -> Language:
    """The language of that script which knows most of the words. A tie goes to the default."""
    voters = _voters()
    votes = Counter(language for word in written if word in voters for language in voters[word])
    return max(written_with(script), key=lambda language: votes.get(language, 0))


@lru_cache(maxsize=8192)
def stem(word: str, language: Language) -> str:
    """Stems carry their language, so that Spanish `planes` does not find English `plan`."""
    base = language.irregular.get(word, word)
    if not language.stemmer:
        return base
    # A stemmer keeps state while it works, so threads cannot share one.
    stemmed: str = Stemmer(language.stemmer, maxCacheSize=0).stemWord(base)
    return stemmed if language.code == DEFAULT_LANGUAGE else f"{stemmed}:{language.code}"


@cache
def stems(names: str) -> frozenset[str]:
    """The entries of the lists `a.b|c.d` as search terms."""
    return frozenset(
        stem(word, language)
        for code, language in languages().items()
        for word in words(names, frozenset({code}), folded=True)
    )


@cache
def _voters() -> dict[str, list[Language]]:
    voters = defaultdict(list)
    for language in languages().values():
        for word in language.stop | language.homographs:
            voters[word].append(language)
    return dict(voters)
