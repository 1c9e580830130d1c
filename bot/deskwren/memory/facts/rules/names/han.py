"""Where a Chinese name ends: a surname, then one or two characters, with no space to mark it."""

from collections.abc import Iterator
from itertools import chain, islice

from deskwren.language.cues import HAN, pattern, words
from deskwren.memory.facts.rules.message_text import HIDDEN, Span

_MAX_GIVEN_CHARS = 2

_BREAK = rf"(?![{HAN}])|<name.followed_by|name.provinces>"
_GIVEN = rf"(?:(?!<name.never_given>)[{HAN}])+"
_ADDRESS = r"<name.provinces>.{0,24}?<name.address_parts>"
_BESIDE = rf"(?:^|[{HIDDEN}\s,;:。]|[0-9]<name.house_words>{{1,2}})(?=[{HAN}])"
_ALONE = rf"(?:(?!<name.never_given>)[{HAN}]){{2,3}}?(?=[{HIDDEN}\s,;。]|\Z|<name.provinces>)"
_TAIL = rf"[{HAN}]{{4}}(?={HIDDEN}|\Z)"


def han_name_end(text: str, start: int, *, sure: bool) -> int | None:
    """The end of the name at `start`, if one is there.

    `sure` allows nicknames such as 小美, and characters that are rare in names.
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


def addressee_names(text: str) -> Iterator[Span]:
    """The name in a line of name, phone and address, in any order. The phone is already hidden."""
    if HIDDEN in text and pattern(_ADDRESS).search(text):
        yield from islice(chain(_set_apart(text), _ending_address(text)), 1)


def _set_apart(text: str) -> Iterator[Span]:
    for edge in pattern(_BESIDE).finditer(text):
        start = edge.end()
        end = han_name_end(text, start, sure=True)
        # So few characters between an address's parts are a name even with a rare surname.
        if not end and (alone := pattern(_ALONE).match(text, start)) and _is_usual(alone[0][1:]):
            end = None if alone[0] in words("name.non_names|name.provinces|name.roles") else alone.end()
        if end and not pattern("<name.address_parts>").match(text, end - 1):
            yield start, end


def _ending_address(text: str) -> Iterator[Span]:
    """With nothing to mark where it starts, as in 王庄村李丽颖, the longest usual name is taken."""
    for tail in pattern(_TAIL).finditer(text):
        for start in range(tail.start(), tail.end() - 1):
            fits = han_name_end(text, start, sure=False) == tail.end()
            if fits and not pattern("<name.address_parts>").match(text, tail.end() - 1):
                yield start, tail.end()


def _is_usual(given: str) -> bool:
    return all(character in "".join(words("name.given_characters")) for character in given)
