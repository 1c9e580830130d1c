"""Each language's cue words, from the TOML files in this folder. `en.toml` explains the lists.

The languages are merged, because customers mix them within a message.
"""

import re
import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files

HAN = r"\u3400-\u9fff\U00020000-\U0003134f"
# A letter of a script that puts spaces between words.
LETTER = rf"[^\W\d_{HAN}]"

# Lower-case Latin, Greek and Cyrillic. It stands at the edge of every cue, where LETTER is slow to compile.
_CUE_LETTER = r"[a-zß-öø-ɏά-ώа-џ]"
_IS_LETTER = re.compile(_CUE_LETTER).match


def words(name: str) -> frozenset[str]:
    """The list `section.key` of every language."""
    return _lists()[name]


def _any_of(names: str) -> str:
    """A regular expression for any entry of the lists `a.b|c.d`, longest first.

    An entry matches whole words only, at each end where its script has word boundaries.
    """
    endings: defaultdict[str, list[str]] = defaultdict(list)
    entries = {entry for name in names.split("|") for entry in words(name)}
    for phrase in sorted(entries, key=lambda phrase: (-len(phrase), phrase)):
        ending = re.escape(phrase[1:]).replace(r"\ ", " {1,3}")
        endings[phrase[0]].append(ending + (f"(?!{_CUE_LETTER})" if _IS_LETTER(phrase[-1]) else ""))
    # The boundary is tested after the first character, so that `re` can skip ahead to likely starts.
    branches = (
        re.escape(first) + (f"(?<!{_CUE_LETTER}.)" if _IS_LETTER(first) else "") + f"(?:{'|'.join(rest)})"
        for first, rest in endings.items()
    )
    return f"(?:{'|'.join(branches)})"


@cache
def pattern(template: str) -> re.Pattern[str]:
    """Compile `template` for lower-case text. `<section.key>` stands for any entry of that list."""
    return re.compile(re.sub(r"<(\w+\.[\w.|]+)>", lambda match: _any_of(match[1]), template))


@cache
def _lists() -> dict[str, frozenset[str]]:
    merged: defaultdict[str, set[str]] = defaultdict(set)
    for file in files(__name__).iterdir():
        if file.name.endswith(".toml"):
            for section, lists in tomllib.loads(file.read_text(encoding="utf-8")).items():
                for key, entries in lists.items():
                    merged[f"{section}.{key}"].update(
                        entries.split() if isinstance(entries, str) else entries
                    )
    return {name: frozenset(entries) for name, entries in merged.items()}
