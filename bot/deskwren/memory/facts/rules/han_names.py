"""Where a Chinese name ends: a surname, then one or two characters, with no space to mark it."""

from collections.abc import Iterator

from deskwren.memory.facts.rules.cues import HAN, pattern, words
from deskwren.memory.facts.rules.passage import HIDDEN, Span

_MAX_GIVEN_CHARS = 2

_BREAK = rf"(?![{HAN}])|<name.followed_by|name.provinces>"
_GIVEN = rf"(?:(?!<name.never_given>)[{HAN}])+"
_ADDRESS = r"<name.provinces>.{0,24}?<name.address_parts>"
_BESIDE = rf"(?:^|[{HIDDEN}\s,;:。]|[0-9]<name.house_words>)(?=[{HAN}])"


def han_name_end(text: str, start: int, *, sure: bool) -> int | None:
    """The end of the name at `start`, if one is there.

    A `sure` place allows nicknames such as 小美, and characters that are rare in names.
    """
    if text[start : start + 2] in words("name.surnames"):
        given = start + 2
    elif text[start] in words("name.surnames") or (sure and text[start] in words("name.nickname_starts")):
        given = start + 1
    else:
        return None
    for end in range(given + 1, min(given + _MAX_GIVEN_CHARS, len(text)) + 1):
        if not pattern(_GIVEN).fullmatch(text, given, end):
            return None
        if pattern("<name.roles>").search(text, start, end) or text[start:end] in words("name.provinces"):
            return None
        if pattern(_BREAK).match(text, end):
            usual = text[given:end] in words("name.forms_of_address") or _is_usual(text[given:end])
            return end if (sure or usual) and text[start:end] not in words("name.non_names") else None
    return None


def addressees(text: str) -> Iterator[Span]:
    """The name in a line of name, phone and address, in any order. The phone is already hidden."""
    if HIDDEN in text and pattern(_ADDRESS).search(text):
        for edge in pattern(_BESIDE).finditer(text):
            end = han_name_end(text, edge.end(), sure=True)
            if end and not pattern("<name.address_parts>").match(text, end - 1):
                yield edge.end(), end
                return


def _is_usual(given: str) -> bool:
    return all(character in "".join(words("name.given_characters")) for character in given)
