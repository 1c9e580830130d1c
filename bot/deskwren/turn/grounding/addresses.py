"""Finding emails and links in a text."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from deskwren.turn.grounding.normalized_text import LETTERS, NormalizedText, Span

_ALNUM = f"{LETTERS}0-9"
_LABELS = rf"(?:[{_ALNUM}][{_ALNUM}-]{{0,62}}+\.){{1,6}}"
_REST = r"""[^\s<>"\[\]|«»“”—…\u2600-\u27bf\u3000-\u9fff\uff00-\uffff\U0001f000-\U0001ffff]"""
_ADDRESS = re.compile(
    rf"(?<![a-z])(?:(?:https?|ftp|tg)://|www\.(?=[{_ALNUM}])){_REST}++"
    rf"|(?<![{_ALNUM}])(?P<email>[{_ALNUM}][{_ALNUM}._%+'-]{{0,63}}+@{_LABELS}[{LETTERS}]{{2,24}}+)"
    rf"|(?<![{_ALNUM}@-]){_LABELS}(?P<ending>[{LETTERS}]{{2,24}}+)(?![0-9@])"
    rf"(?P<path>(?::[0-9]{{2,5}})?(?:/|\?(?=\w{{1,30}}=)){_REST}*+)?"
)
# Endings that are also words ("it", "in", "es") make a link only with a path: a space may have been lost.
_SITE_ENDING = re.compile(
    "com|net|org|edu|gov|info|biz|io|co|ai|app|dev|shop|store|online|site|xyz|example|test"
    "|eu|uk|ca|au|nz|de|ch|fr|nl|pl|pt|br|mx|ar|cl|ru|рф|ua|kz|cn|hk|tw|jp"
)
_NO_SITE = re.compile(r"(?:asp|vb|ado)\.net|socket\.io|[^/]*\.(?:js|ts|py|pdf|jpe?g|png|txt|csv)(?:/.*)?")
_OPENING = re.compile(r"\A(?:https?://)?(?:www\.)?")
_LOST_SPACE = re.compile(r"(?<=[a-z])\.[A-Z][a-z]+\Z")


def extract_addresses(normalized: NormalizedText) -> list[tuple[Span, str]]:
    """Blank out each email and link, and return them with the key that all their spellings share."""
    found = [(span, _key(normalized.lower[slice(*span)])) for span in _spans(normalized)]
    if found:
        normalized.blank(span for span, _ in found)
    return found


def _spans(normalized: NormalizedText) -> Iterator[Span]:
    for match in _ADDRESS.finditer(normalized.lower):
        address = match[0]
        if not match["path"] and (match["email"] or match["ending"]):
            lost = _LOST_SPACE.search(normalized.text, *match.span())
            if lost and "." in (kept := address[: -len(lost[0])]).rpartition("@")[2]:
                address = kept if not _SITE_ENDING.fullmatch(lost[0][1:].lower()) else address
        if not match["ending"] or _is_site(address, bool(match["path"])):
            yield match.start(), match.start() + len(_trimmed(address))


def _is_site(address: str, has_path: bool) -> bool:
    host = re.split("[/?:]", address, maxsplit=1)[0]
    name, _, ending = host.rpartition(".")
    if _NO_SITE.fullmatch(host) or name.isdigit():
        return False
    return bool(_SITE_ENDING.fullmatch(ending)) or (has_path and ending.isascii())


def _trimmed(link: str) -> str:
    """Without the sentence's punctuation, and any bracket that the link did not open."""
    depth = 0
    for bracket in re.finditer("[()]", link):
        depth += 1 if bracket[0] == "(" else -1
        if depth < 0:
            link = link[: bracket.start()]
            break
    return link.rstrip(".,;:!?'_*(")


def _key(address: str) -> str:
    return unquote(_OPENING.sub("", address)).replace("&amp;", "&").replace("/?", "?").rstrip("/")
