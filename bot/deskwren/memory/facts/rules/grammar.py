"""The pieces of a sentence that several rules share, as templates for `cues.pattern`."""

import re

from deskwren.language.cues import pattern

# How far before a value its cue may stand. A fixed reach keeps the time linear.
REACH_CHARS = 72

GAP = r"""[\s:#=.,"'“”‘«»「」【】()\[\]*`°—–-]"""
LINKS = rf"(?:{GAP}*+<talk.links|talk.number_words>){{0,5}}{GAP}*+"
LEAD_INS = r"(?:<talk.lead_ins>[\W_]{0,6}?){0,5}"
CLAUSE_END = r"""[ "'”»*)]{0,4}+(?:[,;.!?。、\n\0]|<talk.closings>|\Z)"""
NOTHING_MORE = r"[\W_]{0,12}+(?:<talk.closings|fix.hints>[\W_]{0,12}+){0,2}\Z"

_BREAK = re.compile(r"[,;:.!?。、\n\0(/|—–]|\s-\s|\d ")
_OPENING = rf"[\W_]*+{LEAD_INS}[\W_]*+"


def before(template: str, lower: str, position: int) -> re.Match[str] | None:
    """The match of `template` that ends at `position`."""
    return pattern(rf"(?:{template})\Z").search(lower, max(0, position - REACH_CHARS), position)


def clause_before(lower: str, position: int) -> str:
    return _BREAK.split(lower[max(0, position - REACH_CHARS) : position])[-1]


def starts_clause(lower: str, position: int) -> bool:
    """Whether only words such as "sure, it's" stand between the last punctuation and `position`."""
    return pattern(_OPENING).fullmatch(clause_before(lower, position)) is not None
