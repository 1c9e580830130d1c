"""Where a Chinese name ends: a surname, then one or two characters, with no space to mark it."""

from deskwren.memory.facts.rules.cues import HAN, pattern, words

_MAX_GIVEN_CHARS = 2

_BREAK = rf"(?![{HAN}])|<name.followed_by>"
_GIVEN = rf"(?:(?!<name.never_given>)[{HAN}])+"


def han_name_end(text: str, start: int, *, sure: bool) -> int | None:
    """The end of the name at `start`, if one is there. A `sure` place also allows nicknames such as 小美."""
    if text[start : start + 2] in words("name.surnames"):
        given = start + 2
    elif text[start] in words("name.surnames") or (sure and text[start] in words("name.nickname_starts")):
        given = start + 1
    else:
        return None
    for end in range(given + 1, min(given + _MAX_GIVEN_CHARS, len(text)) + 1):
        if text[start:end] in words("name.non_names") or not pattern(_GIVEN).fullmatch(text, given, end):
            return None
        if pattern("<name.roles>").search(text, start + 1, end):
            return None
        if pattern(_BREAK).match(text, end):
            return end
    return None
