"""The one matcher of cue words. The words are in `deskwren_prompts/locales/<code>/*.toml`.

A list is named `table.key`, and holds the entries of all languages, because customers mix them within a
message. An entry is a phrase that matches whole words. One that ends in `*` takes any ending, and one
between slashes is a regular expression.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from deskwren_prompts import LOCALES, locale

HAN = r"\u3400-\u9fff\U00020000-\U0003134f"
# A letter of any script but Han, whose names have rules of their own.
LETTER = rf"[^\W\d_{HAN}]"
# Han, kana, Hangul, Thai, Lao, Burmese and Khmer, whose words run into an email or a code with no space.
UNSPACED = rf"{HAN}\u3005-\u33ff\uac00-\ud7af\u0e00-\u0eff\u1000-\u11ff\u1780-\u17ff"
# A letter or digit that is part of the email or code beside it.
ALNUM = rf"[^\W_{UNSPACED}]"

Languages = frozenset[str]
ENGLISH: Languages = frozenset({"en"})

# Lower-case Latin, Greek and Cyrillic. It stands at the edge of every cue, where LETTER is slow to compile.
_CUE_LETTER = r"[a-zß-öø-ɏά-ώа-џ]"
_EDGE = f"(?!(?<={_CUE_LETTER}){_CUE_LETTER})"
_SPECIAL = {" ": " {1,3}", "*": f"{_CUE_LETTER}{{0,12}}+"}


@cache
def words(names: str, languages: Languages | None = None) -> frozenset[str]:
    """The entries of the lists `a.b|c.d`, in the given languages or in all."""
    return frozenset(
        entry
        for name in names.split("|")
        for language, entries in _list(name).items()
        if languages is None or language in languages
        for entry in entries
    )


def languages_of(names: str, phrase: str) -> Languages:
    """The languages that have `phrase` in one of these lists."""
    phrase = " ".join(phrase.split())
    lists = (item for name in names.split("|") for item in _list(name).items())
    return frozenset(language for language, entries in lists if phrase in entries)


@cache
def _any_of(names: str, languages: Languages | None) -> str:
    """A regular expression for any entry of the lists `a.b|c.d`, longest phrase first.

    A phrase matches whole words only, at each end where its script has word boundaries.
    """
    entries = words(names, languages)
    phrases = {entry for entry in entries if not _is_expression(entry)}
    choices = [entry[1:-1] for entry in sorted(entries - phrases)]
    if phrases:
        firsts = re.escape("".join(sorted({phrase[0] for phrase in phrases})))
        choices.insert(0, f"(?=[{firsts}]){_EDGE}{_tree(phrases)}{_EDGE}")
    return f"(?:{'|'.join(choices) or '(?!)'})"


def _is_expression(entry: str) -> bool:
    return len(entry) > 2 and entry[0] == entry[-1] == "/"


def _tree(entries: Iterable[str]) -> str:
    """Entries share their beginnings, which keeps the expression quick to compile and to match."""
    rests: defaultdict[str, list[str]] = defaultdict(list)
    for entry in sorted(entries):
        rests[entry[:1]].append(entry[1:])
    may_end = rests.pop("", None) is not None
    branches = [_SPECIAL.get(first, re.escape(first)) + _tree(rest) for first, rest in rests.items()]
    if len(branches) > 1 or (branches and may_end):
        return f"(?:{'|'.join(branches)}{'|' if may_end else ''})"
    return "".join(branches)


@cache
def pattern(template: str, languages: Languages | None = None) -> re.Pattern[str]:
    """Compile `template` for lower-case text. `<table.key>` stands for any entry of that list."""
    return re.compile(re.sub(r"<(\w+\.[\w.|]+)>", lambda match: _any_of(match[1], languages), template))


@cache
def _list(name: str) -> dict[str, frozenset[str]]:
    """One list's entries by language."""
    table, key = name.split(".")
    found = {
        code: _entries(locale(code)[table][key]) for code in LOCALES if key in locale(code).get(table, ())
    }
    if not found:
        raise KeyError(f"No language has the list {name}.")
    return found


def _entries(phrases: list[str]) -> frozenset[str]:
    # People leave out accents and apostrophes. A short word keeps them: "é" is not "e", nor "i'd" "id".
    plain = {_plain(phrase) for phrase in phrases if len(phrase) > 3 and not _is_expression(phrase)}
    return frozenset(phrases) | plain


def _plain(phrase: str) -> str:
    marked = unicodedata.normalize("NFD", phrase.replace("ё", "е"))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+|'", "", marked))
