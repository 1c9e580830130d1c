"""Each language's cue words, from the TOML files in this folder. `en.toml` explains the lists.

The languages are merged, because customers mix them within a message. A rule that rests on a weak cue
checks the cue's language with `languages_of`.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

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


@cache
def words(names: str, languages: Languages | None = None) -> frozenset[str]:
    """The entries of the lists `a.b|c.d`, in the given languages or in all."""
    return frozenset(
        entry
        for name in names.split("|")
        for language, entries in _lists()[name].items()
        if languages is None or language in languages
        for entry in entries
    )


def languages_of(names: str, phrase: str) -> Languages:
    """The languages that have `phrase` in one of these lists."""
    phrase = " ".join(phrase.split())
    lists = (item for name in names.split("|") for item in _lists()[name].items())
    return frozenset(language for language, entries in lists if phrase in entries)


@cache
def shapes(name: str) -> re.Pattern[str]:
    """A list whose entries are regular expressions, as one."""
    return re.compile("|".join(sorted(words(name))))


@cache
def _any_of(names: str) -> str:
    """A regular expression for any entry of the lists `a.b|c.d`, longest first.

    An entry matches whole words only, at each end where its script has word boundaries.
    """
    entries = words(names)
    firsts = re.escape("".join(sorted({entry[0] for entry in entries})))
    return f"(?:(?=[{firsts}]){_EDGE}{_tree(entries)}{_EDGE})"


def _tree(entries: Iterable[str]) -> str:
    """Entries share their beginnings, which keeps the expression quick to compile and to match."""
    rests: defaultdict[str, list[str]] = defaultdict(list)
    for entry in sorted(entries):
        rests[entry[:1]].append(entry[1:])
    may_end = rests.pop("", None) is not None
    branches = [
        (" {1,3}" if first == " " else re.escape(first)) + _tree(rest) for first, rest in rests.items()
    ]
    if len(branches) > 1 or (branches and may_end):
        return f"(?:{'|'.join(branches)}{'|' if may_end else ''})"
    return "".join(branches)


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compile `template` for lower-case text. `<section.key>` stands for any entry of that list."""
    return re.compile(re.sub(r"<(\w+\.[\w.|]+)>", lambda match: _any_of(match[1]), template))


@cache
def _lists() -> dict[str, dict[str, frozenset[str]]]:
    by_name: defaultdict[str, dict[str, frozenset[str]]] = defaultdict(dict)
    for file in files(__name__).iterdir():
        if file.name.endswith(".toml"):
            for section, lists in tomllib.loads(file.read_text(encoding="utf-8")).items():
                for key, entries in lists.items():
                    by_name[f"{section}.{key}"][file.name.removesuffix(".toml")] = _entries(entries)
    return dict(by_name)


def _entries(phrases: list[str]) -> frozenset[str]:
    # People leave out accents and apostrophes. A short word keeps them: "é" is not "e", nor "i'd" "id".
    return frozenset(phrases) | {_plain(phrase) for phrase in phrases if len(phrase) > 3}


def _plain(phrase: str) -> str:
    marked = unicodedata.normalize("NFD", phrase.replace("ё", "е"))
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+|'", "", marked))
