"""Order numbers: by the shop's pattern, or else after a cue or as the answer to a question."""

import re
from collections.abc import Iterator, Sequence

from deskwren.memory.facts.rules.cues import LETTER, pattern
from deskwren.memory.facts.rules.passage import HIDDEN, Passage, Span
from deskwren.memory.facts.rules.questions import was_asked_for
from deskwren_storage.records import Kind, Message

_MIN_DIGITS = 3
_MAX_CHARS = 40
# How far before a code its cue may stand. A fixed reach keeps the time linear.
_REACH_CHARS = 48

_DIGIT = re.compile(r"[0-9]")
_CODE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z_-]{0,20}+[0-9])[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*+")
_DATE = re.compile(r"(?:19|20)\d\d-[01]?\d-[0-3]?\d|[0-3]?\d-[0-3]?\d-(?:19|20)\d\d")
_GLUED = re.compile(rf"(?:{LETTER}|[0-9]){{2}}")

_GAP = r"""[\s:#=.,"'“”‘「」【】()\[\]*`-]"""
_LINKS = rf"(?:{_GAP}*+<order.links>){{0,4}}{_GAP}*+"
_CUE_BEFORE = rf"<order.cues>{_LINKS}\Z"
_OTHER_BEFORE = rf"<order.other_numbers>{_LINKS}\Z"
_VERB_BEFORE = r"<order.verbs> +\Z"
_CUE_AFTER = r" {0,3}<order.cues_after>"
# A longer number is a code whatever follows it: in "订单号123456,3天了" the comma starts a clause.
_AMOUNT = r"[0-9]{1,3},[0-9]{2,3}(?![0-9])|[0-9]{1,5}(?:[.:/][0-9]| ?(?:[%$€£¥]|<order.units>))"
_WITH_UNIT = r"[0-9]+-?<order.units>"
_LEAD_IN = rf"(?:[\W_]*+<talk.lead_ins>){{0,3}}(?:{_GAP}|{HIDDEN})*+"
_NOTHING_MORE = r"[\W_]*+(?:<talk.closings>[\W_]*+)?\Z"


def find_orders(
    passage: Passage, earlier: Sequence[Message], shop_pattern: re.Pattern[str] | None
) -> Iterator[Span]:
    if shop_pattern is not None:
        yield from _by_shop_pattern(passage.text, shop_pattern)
    elif _DIGIT.search(passage.text):
        for code in _CODE.finditer(passage.text):
            if _is_order(passage.lower, code.span(), earlier):
                yield code.span()


def _by_shop_pattern(text: str, shop_pattern: re.Pattern[str]) -> Iterator[Span]:
    matches = [match.span() for match in shop_pattern.finditer(text)]
    if shop_pattern.pattern.startswith("^") or shop_pattern.pattern.endswith("$"):
        # An anchored pattern describes the number, not the message.
        matches += [
            code.span()
            for code in _CODE.finditer(text)
            if shop_pattern.fullmatch(code[0]) or shop_pattern.fullmatch(f"#{code[0]}")
        ]
    for start, end in matches:
        value = text[start:end]
        start, end = end - len(value.lstrip("# ")), start + len(value.rstrip())
        if start < end and HIDDEN not in value and not (_splits_word(text, start) or _splits_word(text, end)):
            yield start, end


def _splits_word(text: str, position: int) -> bool:
    return position > 0 and _GLUED.match(text, position - 1) is not None


def _is_order(lower: str, span: Span, earlier: Sequence[Message]) -> bool:
    start, end = span
    code = lower[start:end]
    if len(code) > _MAX_CHARS or not _has_order_shape(code):
        return False
    if pattern(_AMOUNT).match(lower, start):
        return False
    reach = max(0, start - _REACH_CHARS)
    if pattern(_OTHER_BEFORE).search(lower, reach, start):
        return False
    if pattern(_CUE_BEFORE).search(lower, reach, start):
        return not pattern(_VERB_BEFORE).search(lower, reach, start)
    if lower[start - 1 : start] == "#" or pattern(_CUE_AFTER).match(lower, end):
        return True
    return (
        start <= _REACH_CHARS
        and pattern(_LEAD_IN).fullmatch(lower, 0, start) is not None
        and pattern(_NOTHING_MORE).match(lower, end) is not None
        and was_asked_for(Kind.ORDER, earlier)
    )


def _has_order_shape(code: str) -> bool:
    # Letters make a code of fewer digits unlikely to be a quantity.
    enough = len(_DIGIT.findall(code)) >= _MIN_DIGITS or (len(code) >= 6 and code.isalnum())
    return enough and not _DATE.fullmatch(code) and not pattern(_WITH_UNIT).fullmatch(code)
