"""Order numbers, tracking numbers and phones: which ones a reply states, and which a source offers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from deskwren.language.cues import pattern
from deskwren.memory.facts.rules.codes import by_shop_pattern
from deskwren.text import phones
from deskwren.turn.grounding.normalized_text import NormalizedText, Span

_MAX_CHARS = 40
_YEAR = "(?:19|20)[0-9]{2}"
_DAY = "(?:[0-2]?[0-9]|3[01])"
_TIME = "[0-2]?[0-9][:h][0-5][0-9](?::[0-5][0-9])?"
_NO_IDENTIFIER = (
    r"(?<![0-9a-z#+])(?<![0-9a-z][.-])(?=[0-9])(?:"
    rf"(?:{_YEAR}([./-]){_DAY}\1{_DAY}(?:t{_TIME}z?)?|{_DAY}([./-]){_DAY}\2(?:{_YEAR}|[0-9]{{2}})"
    rf"|{_DAY}\.{_DAY}\.?-{_DAY}\.{_DAY}(?:\.{_YEAR})?|{_YEAR}[/-]{_YEAR}|{_TIME}(?:-{_TIME})?"
    r"|[0-9]{1,5}(?: ?[x×*] ?[0-9]{1,5}){1,2}(?:[cm]m|px)?)(?![0-9a-z]|[.-][0-9])"
    # The last group of a phone is no quantity, whatever word follows it.
    r"|(?:(?<![0-9)] )|(?<=[0-9]{4} )(?![0-9]{3}))(?:[0-9]{1,5}[-/])?"
    r"(?:[0-9]{1,3}(?:[ ,.][0-9]{3}){1,2}|[0-9]{1,6})(?:[.,][0-9]{1,2})?"
    r"(?: ?%|[ -]?<details.units>(?:(?<![a-z])|(?![0-9]|-[0-9]| [0-9]{3})))"
    r"|[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9]))"
)
# One unbroken piece of a number. A dot or a slash joins only digits that are grouped as a phone's are.
_PIECE = (
    r"(?:\(\+?[0-9]{1,5}\)[ -]?(?=[0-9])|\+)?"
    r"(?:[0-9]{1,4}(?:\.[0-9]{2,4}){2,5}(?![0-9])|0[0-9]{2,4}/[0-9]{3,9}"
    r"|[a-z0-9]++)(?:[_-][a-z0-9]++|\([0-9]{1,5}\)[ -]?[0-9]++)*+"
)
_PIECES = re.compile(rf"(?<![a-z0-9]){_PIECE}")
_AREA_CODE = re.compile("0[1-9][0-9]{1,3}")
_GLUED_LABEL = r"<details.glued_labels>-?(?=[0-9]{3})"
_FILLER = r"(?:[ :.#№=\"'«“—(_\n-]|<details.links|details.number>)"
_ORDER = rf"(?:<details.order>(?P<filler>{_FILLER}{{0,12}})|[#№] ?)\Z"
_NAMED = r"[#№]|<details.number>"
_NEW_SENTENCE = re.compile(r"\.[ \n]|\n\n")
_ORDER_NEARBY = r"<details.order>[^.!?。\n]*\Z"
_NAMED_EARLIER = r"<details.order> ?<details.number>[^.!?。\n]*(?:<details.links>|:) ?\Z"
# Shapes that makers do not give their models.
_ORDER_SHAPE = re.compile("(?:ORD|TRK|INV|REF)-?[0-9]{3,}[A-Z0-9-]*|[0-9]{4,}[A-Z]{4,}")
_PHONE = rf"<details.phone>{_FILLER}{{0,12}}\Z"
_OTHER = rf"<details.other_labels>{_FILLER}{{0,8}}\Z"
_ENDING = rf"(?:<details.ending>{_FILLER}{{0,6}}|[*•]{{3}}[ -]?|(?:#|[^0-9])(?:••|xxx[ -]))\Z"
_MASKED = re.compile(r"(?:x{3,}+[-]?)++([0-9]{3,6})")
_LISTED = r"(?:[ ,、/&#]|<details.joins>){1,6}"
_ROUND = re.compile(r"[1-9][0-9]{0,2}(?:[ .]?000){1,3}|[0-9]{1,3}(?:[ .][0-9]{3})?[ .]000")


class StatedNumber(NamedTuple):
    span: Span
    keys: set[str]
    parts: tuple[str, ...] = ()
    """The numbers that this may be a list of, written with only spaces between them."""


def stated_numbers(
    normalized: NormalizedText, order_pattern: re.Pattern[str] | None
) -> Iterator[StatedNumber]:
    _blank_dates_and_measures(normalized)
    if order_pattern:
        spans = list(_by_pattern(normalized, order_pattern))
        yield from (StatedNumber(span, {_key(normalized.lower[slice(*span)])}) for span in spans)
        normalized.blank(spans)
    last_order: Span | None = None
    for pieces in _runs(normalized):
        span = start, end = pieces[0][0], pieces[-1][1]
        number = normalized.lower[start:end]
        key = _key(number)
        if masked := _MASKED.fullmatch(number):
            yield StatedNumber(span, {f"ending {masked[1]}"})
        elif 3 <= len(key) <= 6 and normalized.before(_ENDING, start) and not re.fullmatch(_YEAR, key):
            yield StatedNumber(span, {f"ending {key}"})
        elif _is_order(normalized, span, last_order):
            last_order = span
            yield StatedNumber(span, _with_letters(normalized, span), _parts(number))
        elif _is_identifier(normalized, span):
            yield StatedNumber(
                span, _with_letters(normalized, span) | phones.wanted_as(number), _parts(number)
            )


def offered_numbers(normalized: NormalizedText, order_pattern: re.Pattern[str] | None) -> Iterator[str]:
    """The keys of every number in a source, however it may be grouped."""
    if order_pattern:
        yield from (_key(normalized.lower[slice(*span)]) for span in _by_pattern(normalized, order_pattern))
    _blank_dates_and_measures(normalized)
    for pieces in _runs(normalized):
        for span in _readings(pieces):
            number = normalized.lower[slice(*span)]
            key = _key(number)
            yield from _with_letters(normalized, span)
            yield from phones.offered_as(number)
            yield from (f"ending {key[-size:]}" for size in range(3, 7))
            if label := pattern(_GLUED_LABEL).match(number):
                yield _key(number[label.end() :])


def _key(number: str) -> str:
    return re.sub(r"[\W_]", "", number)


def _digit_count(text: str) -> int:
    return sum(map(str.isdigit, text))


def _blank_dates_and_measures(normalized: NormalizedText) -> None:
    spans = [match.span() for match in pattern(_NO_IDENTIFIER).finditer(normalized.lower)]
    normalized.blank(span for span in spans if not _is_named(normalized, span[0]))


def _is_named(normalized: NormalizedText, start: int) -> bool:
    """In "order number 1042 items" and "order 123456 items", the number is no quantity."""
    label = normalized.before(_ORDER, start)
    is_long = re.match("[0-9]{6}", normalized.lower[start : start + 6])
    return bool(label and (is_long or pattern(_NAMED).search(label[0], 1)))


def _by_pattern(normalized: NormalizedText, order_pattern: re.Pattern[str]) -> Iterator[Span]:
    """A pattern such as four digits also fits a year, or one group of a phone."""
    inner = {
        edge for pieces in _runs(normalized) if _is_grouped(pieces) for piece in pieces[1:] for edge in piece
    }
    inner |= {pieces[0][1] for pieces in _runs(normalized) if _is_grouped(pieces)}
    for start, end in by_shop_pattern(normalized.text, order_pattern):
        number = normalized.lower[start:end]
        joined = re.search(r"[0-9][-.]\Z", normalized.lower[max(0, start - 2) : start]) or re.match(
            "[-.][0-9]", normalized.lower[end : end + 2]
        )
        plain = number.isdigit() and (
            end in inner or re.fullmatch(_YEAR, number) or normalized.before(_OTHER, start)
        )
        if not joined and not plain and "\0" not in number:
            yield start, end


def _runs(normalized: NormalizedText) -> Iterator[list[Span]]:
    """The pieces with a digit in them, grouped where only a space or an area code's slash separates them."""
    run: list[Span] = []
    for piece in _PIECES.finditer(normalized.lower):
        if not _digit_count(piece[0]):
            continue
        if run and not _continues(normalized, run, piece.span()):
            yield run
            run = []
        run.append(piece.span())
    if run:
        yield run


def _continues(normalized: NormalizedText, run: list[Span], piece: Span) -> bool:
    gap = normalized.lower[run[-1][1] : piece[0]]
    last, this = normalized.text[slice(*run[-1])], normalized.text[slice(*piece)]
    follows_area_code = gap in ("/", " / ", " - ") and len(run) == 1 and _AREA_CODE.fullmatch(last)
    if not (gap == " " or follows_area_code) or piece[1] - run[0][0] > _MAX_CHARS:
        return False
    if this != this.upper() or last != last.upper() or this[0] == "+":
        return last[:2].lower() == "1z" or normalized.lower.startswith("1z", run[0][0])
    if last[0] == "+" and len(last) <= 4:
        return True
    # Two digits may continue an area code, but not a complete number: "order 1042 12 March".
    is_whole = len(run) == 1 and len(last) >= 4 and last[0] not in "0(" and last[:2] != "1Z"
    is_short = len(this) == 1 or (len(this) == 2 and is_whole)
    after_area_code = last.rpartition(")")[2]
    return not is_short and _digit_count(after_area_code) <= 7 and (this[0] != "(" or len(last) <= 4)


def _is_grouped(pieces: list[Span]) -> bool:
    return len(pieces) >= 3 and all(end - start <= 4 for start, end in pieces)


def _readings(pieces: list[Span]) -> Iterator[Span]:
    """Three or more short groups are one number. Other neighbours may be one, or several."""
    if _is_grouped(pieces):
        yield pieces[0][0], pieces[-1][1]
        return
    for index, (start, _) in enumerate(pieces):
        yield from ((start, end) for _, end in pieces[index:])


def _parts(number: str) -> tuple[str, ...]:
    parts = tuple(map(_key, number.split()))
    return parts if len(parts) > 1 and min(map(len, parts)) >= 4 else ()


def _with_letters(normalized: NormalizedText, span: Span) -> set[str]:
    """Letters beside a number may be part of it, as in "RR 123456785 CN", or a word, as in "UPS 1234"."""
    start, end = span
    head = re.search(r"(?<![a-z0-9])([a-z]{1,4}) \Z", normalized.lower[max(0, start - 6) : start])
    tail = re.match(r" ([a-z]{1,4})(?![a-z0-9])", normalized.lower[end : end + 6])
    key = _key(normalized.lower[start:end])
    return {
        first + key + last
        for first in ("", head[1] if head else "")
        for last in ("", tail[1] if tail else "")
    }


def _is_order(normalized: NormalizedText, span: Span, last_order: Span | None) -> bool:
    start, end = span
    number = normalized.text[start:end]
    digits = _digit_count(number)
    shaped = digits >= 3 or (len(number) >= 6 and number.isupper())
    if number[0] in "+(" or re.match("[.,][0-9]{1,2}(?![0-9])", normalized.lower[end : end + 4]):
        return False
    if last_order and pattern(_LISTED).fullmatch(normalized.lower, last_order[1], start):
        return shaped and abs(len(number) - (last_order[1] - last_order[0])) <= 1
    is_named_after = pattern("<details.order_after>").match(normalized.lower, end)
    if is_named_after or pattern(_GLUED_LABEL).match(normalized.lower, start):
        return shaped
    if capitals := re.search(r"(?<![A-Za-z])[A-Z]{1,4} \Z", normalized.text[max(0, start - 6) : start]):
        start -= len(capitals[0]) if not normalized.before(_ORDER, start) else 0
    label = normalized.before(_ORDER, start)
    if label is None:
        is_code = shaped and len(number) >= 6 and normalized.before(_NAMED_EARLIER, start)
        return bool(is_code or _ORDER_SHAPE.fullmatch(number))
    if label["filler"] is None:
        return digits >= 3 and not normalized.before(_OTHER, start)
    if _NEW_SENTENCE.search(pattern(r"<details.abbreviations>\.").sub("_", label["filler"])):
        return False
    if pattern(_NAMED).search(label["filler"]):
        return shaped or digits >= 2
    return shaped and not normalized.before(r"<details.order_as_verb> \Z", start)


def _is_identifier(normalized: NormalizedText, span: Span) -> bool:
    """Whether a number with no order's label is too long to be a model name or a count."""
    number = normalized.lower[slice(*span)]
    digits = _digit_count(number)
    if digits < 5 or normalized.before(_OTHER, span[0]):
        return False
    if normalized.before(_PHONE, span[0]) and not re.search("[a-z]", number):
        return True
    if _ROUND.fullmatch(number) or re.fullmatch("[0-9]{2}(?:[ -][0-9]{2}){2,}(?<!.{12})", number):
        return False
    if digits >= 7 or re.search("[0-9]{6}", number):
        return not re.fullmatch("[1-9][0-9]{0,2}0{1,3}-[1-9][0-9]{0,2}0{2,3}(?<!.{10})", number)
    return bool(re.fullmatch("[a-z]{0,4}-?[0-9]{5}", number) and normalized.before(_ORDER_NEARBY, span[0]))
