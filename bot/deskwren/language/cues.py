"""The one matcher of cue words. The words are in `deskwren_prompts/locales/<code>/*.toml`.

A list is named `table.key`, and holds the entries of all languages, because customers mix them within a
message. An entry is a phrase that matches whole words, in which `*` stands for any ending. One between
slashes is a regular expression, in which `<table.key>` stands for another list. Where entries have
meanings, as the names of months do, the list is a table with an array for each meaning.

Cues meet text in lower case. With `folded`, they meet text that has been through `normalize.fold`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain

from deskwren.text.normalize import fold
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
# Anywhere but inside a word of those scripts.
EDGE = f"(?!(?<={_CUE_LETTER}){_CUE_LETTER})"
_SPECIAL = {" ": " {1,3}", "*": f"{_CUE_LETTER}{{0,12}}+"}
_REFERENCE = re.compile(r"<(\w+\.[\w.|]+)>")


@cache
def pattern(template: str, languages: Languages | None = None, *, folded: bool = False) -> re.Pattern[str]:
    """Compile a regular expression in which `<a.b|c.d>` stands for any entry of those lists."""
    return re.compile(_expanded(template, languages, folded))


@cache
def words(names: str, languages: Languages | None = None, *, folded: bool = False) -> frozenset[str]:
    """The entries of the lists `a.b|c.d`, in the given languages or in all."""
    return frozenset(
        spelling
        for listed in _lists(names, languages)
        for entry in (chain(*listed.values()) if isinstance(listed, dict) else listed)
        for spelling in _spellings(entry, folded)
    )


@cache
def meanings(name: str, languages: Languages | None = None) -> dict[str, str]:
    """For a list that is a table, the key that each folded entry stands under."""
    tables = (listed for listed in _lists(name, languages) if isinstance(listed, dict))
    return {fold(entry): fold(key) for table in tables for key, entries in table.items() for entry in entries}


def meaning(name: str, written: str) -> str:
    """The key under which a match of that list stands, however it was spaced or accented."""
    return meanings(name)[" ".join(fold(written).split())]


def languages_of(names: str, phrase: str) -> Languages:
    """The languages that have `phrase` in one of these lists."""
    phrase = " ".join(phrase.split())
    return frozenset(code for code in LOCALES if phrase in words(names, frozenset({code})))


def any_of(entries: Iterable[str]) -> str:
    """A regular expression for any of the entries: the longest phrase, or else an expression.

    A phrase matches whole words only, at each end where its script has word boundaries.
    """
    unique = set(entries)
    phrases = {entry for entry in unique if not _is_expression(entry)}
    choices = [entry[1:-1] for entry in sorted(unique - phrases)]
    if phrases:
        firsts = re.escape("".join(sorted({phrase[0] for phrase in phrases})))
        choices.insert(0, f"(?=[{firsts}]){EDGE}{_tree(phrases)}{EDGE}")
    return f"(?:{'|'.join(choices) or '(?!)'})"


def _expanded(template: str, languages: Languages | None, folded: bool) -> str:
    return _REFERENCE.sub(lambda reference: _expression(reference[1], languages, folded), template)


@cache
def _expression(names: str, languages: Languages | None, folded: bool) -> str:
    return _expanded(any_of(words(names, languages, folded=folded)), languages, folded)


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


def _lists(names: str, languages: Languages | None) -> Iterable[list[str] | dict[str, list[str]]]:
    for name in names.split("|"):
        table, key = name.split(".")
        having = [code for code in LOCALES if key in locale(code).get(table, ())]
        if not having:
            raise KeyError(f"No language has the list {name}.")
        yield from (locale(code)[table][key] for code in having if languages is None or code in languages)


def _spellings(entry: str, folded: bool) -> set[str]:
    if _is_expression(entry):
        return {entry}
    if folded:
        return {fold(entry)}
    # People leave out accents and apostrophes. A short word keeps them: "é" is not "e", nor "i'd" "id".
    return {entry, fold(entry).replace("'", "")} if len(entry) > 3 else {entry}
