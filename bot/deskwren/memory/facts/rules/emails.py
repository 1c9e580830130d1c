"""Email addresses. They need no cue."""

import re
from collections.abc import Iterator

from deskwren.memory.facts.rules.cues import LETTER
from deskwren.memory.facts.rules.passage import Passage, Span

# Han is left out, because Chinese runs into an address with no space.
_ALNUM = rf"(?:{LETTER}|[0-9])"
_LOCAL_CHARS = 64
_DOMAIN = re.compile(
    rf"@(?:{_ALNUM}(?:{_ALNUM}|-){{0,62}}+\.){{1,6}}"
    # "ana@example.org.Thanks" has lost a space: an ending that is capitalised alone starts a sentence.
    rf"(?:[a-z]{{2,24}}+|[A-Z]{{2,24}}+|(?:Com|Net|Org|Edu|[A-Z][a-z])(?![a-z]))(?![0-9@])"
)
# Read backwards from the @, so that a long run of letters is never scanned twice.
_REVERSED_LOCAL = re.compile(rf"(?:[._%+'-]?{_ALNUM}|[_+-])+")


def find_emails(passage: Passage) -> Iterator[Span]:
    taken = 0
    for domain in _DOMAIN.finditer(passage.text):
        at = domain.start()
        local = _REVERSED_LOCAL.match(passage.text[max(taken, at - _LOCAL_CHARS - 2) : at][::-1])
        if local and local.end() <= _LOCAL_CHARS and (length := len(local[0].rstrip("+-"))):
            taken = domain.end()
            yield at - length, taken
