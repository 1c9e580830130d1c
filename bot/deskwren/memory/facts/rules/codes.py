"""Where a number or a code starts and ends, and which ones are amounts or dates."""

import re
from collections.abc import Iterator
from string import ascii_letters

from deskwren.language.cues import ALNUM, pattern, words
from deskwren.memory.facts.rules.message_text import HIDDEN, MessageText, Span
from deskwren.text.phones import digits_of

_MAX_CHARS = 40
# A shorter number has no area code, so the shop could not ring it.
_PHONE_DIGITS = range(8, 16)

CODE = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z_-]{0,20}+[0-9])[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*+")
# So many short groups are no phone or order, and are skipped in one match.
_CODE_OR_NOISE = re.compile(rf"(?P<noise>(?:[0-9]{{1,2}}+\W{{1,3}}+){{16,}}+)|{CODE.pattern}")
_DATE = re.compile(
    r"(?:(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d|[0-3]?\d([./-])[0-3]?\d\2(?:19|20)?\d\d)(?![.-]?\d)"
)
# A longer number is a code whatever follows it: in "订单号123456,3天了" the comma starts a clause.
_AMOUNT = r"[0-9]{1,3},[0-9]{2,3}(?![0-9])|[0-9]{1,5}(?:[.:/][0-9]|[ -]?(?:[%$€£¥₽]|<other.units>))"
# A year and a running number: "2026/00123".
_SERIAL = re.compile(r"[A-Za-z]{0,4}[0-9]{4}/[0-9]{3,10}(?![0-9/])")
# How a voice transcript writes a number that was read out: "1, 0, 4, 2".
SPELLED_OUT = re.compile(r"(?:[A-Z],? )?[0-9](?:(?:, ?|[ -])[0-9A-Z](?![A-Za-z0-9])){3,19}")
_SPELLED_LETTER = re.compile(r"\b[A-Z],? \Z")
_CURRENCY = re.compile(r"[$€£¥₽] ?\Z|[0-9][.:/]\Z")
_GROUP = re.compile(r" ([0-9]{2,6}|[A-Z0-9]{3,6})(?![A-Za-z0-9-])")
_PREFIX = re.compile(r"(?<![\w'])(?:[A-Z]{1,4} |[А-Я]{1,4}-?)\Z")
_PHONE_PART = re.compile(r"(?: ?[./–-] ?| |(?<=\))|(?=\())(?:\([0-9]{1,5}\)|[0-9]{1,12}(?![0-9A-Za-z]))")
_PHONE_HEAD = re.compile(
    r"\(?\+?[0-9]{1,5}\)(?= ?[0-9]{3})|\(\+?[0-9]{1,5}\)|(?:\+ ?)?[0-9]{1,15}(?![0-9A-Za-z])"
)
_PHONE_OPENING = re.compile(r"(?:\(\+?|\+ ?)\Z")
_GLUED = re.compile(rf"{ALNUM}{{2}}")
_WORDS = "name.stop_words|talk.links|talk.number_words|order.cues|other.units"
_LABELS = "name.non_names|other.labels|other.accounts|other.postcodes|phone.cues"
# What NFKC makes of "№" and "nº".
_NUMERO = re.compile("[Nn]o(?=[0-9])")


def completes(code: str, earlier: str) -> bool:
    """Whether the code supplies letters that were left out: "W9502127" after "9502127"."""
    return code != earlier and code.lstrip(ascii_letters + "-") == earlier


def find_codes(message: MessageText) -> Iterator[Span]:
    for code in _CODE_OR_NOISE.finditer(message.text):
        start, end = code.span()
        if not code["noise"] and end - start <= _MAX_CHARS:
            # "order1042" and "tel4155550132" have lost a space.
            label = pattern("<order.cues|phone.cues>(?=[0-9])").match(message.lower, start)
            label = label or _NUMERO.match(message.text, start)
            yield label.end() if label else start, end


def is_amount_or_date(lower: str, start: int) -> bool:
    return not _SERIAL.match(lower, start) and bool(
        pattern(_AMOUNT).match(lower, start)
        or _DATE.match(lower, start)
        or _CURRENCY.search(lower, max(0, start - 2), start)
    )


def whole_order(message: MessageText, span: Span) -> Span:
    """`span` with the rest of a value that spaces split: "7730 1188", "AB 1234"."""
    start, end = span
    text = message.text
    if serial := _SERIAL.match(text, start):
        return serial.span()
    if spelled := SPELLED_OUT.match(text, start):
        letter = _SPELLED_LETTER.search(text, max(0, start - 3), start)
        return letter.start() if letter else start, spelled.end()
    if end - start <= 6:
        while (group := _GROUP.match(text, end)) and group.end() - start <= _MAX_CHARS:
            if is_amount_or_date(message.lower, group.start(1)) or not _is_part(message, group.span(1)):
                break
            if (
                len(group[1]) == 2
                and end - start > 3
                and not pattern(r" ?(?:[^\w ]|\d|\Z)").match(text, group.end())
            ):
                break
            end = group.end()
    prefix = _PREFIX.search(text, max(0, start - 5), start)
    if (
        prefix
        and text[start].isdigit()
        and _is_part(message, (prefix.start(), prefix.start() + len(prefix[0].rstrip(" -"))))
    ):
        start = prefix.start()
    return start, end


def _is_part(message: MessageText, span: Span) -> bool:
    part = message.lower[span[0] : span[1]]
    if not part.isalpha():
        return True
    # Capitals mark a code only where the words around it have none.
    around = message.text[max(0, span[0] - 12) : span[1] + 12]
    shouting = around.isupper() and sum(map(str.isalpha, around)) > len(part)
    return not shouting and part not in words(_WORDS) and part not in words(_LABELS)


def whole_phone(message: MessageText, start: int) -> Span | None:
    """The phone whose first digit is at `start`, if the digits there could be one."""
    text = message.text
    opening = _PHONE_OPENING.search(text, max(0, start - 2), start)
    head = None
    for first in range(opening.start() if opening else start, start + 1):
        if head := _PHONE_HEAD.match(text, first):
            break
    if head is None or _DATE.match(text, start):
        return None
    start, end = head.span()
    known = pattern("<phone.shapes>").match(text, start)
    if known and not pattern(r"[0-9A-Za-z]|-[0-9]").match(text, known.end()):
        return known.span()
    while part := _PHONE_PART.match(text, end):
        count = len(digits_of(text[start:end]))
        if part[0][0] == " " and count == 5 and pattern("<phone.shapes>").match(text, end + 1):
            return None
        # After a space, more digits may be the next thing: a postcode, "5 pm".
        if part[0][0] == " " and count >= 8:
            full = count + len(digits_of(part[0])) > (13 if "+" in head[0] else 12)
            if full or len(part[0]) == 2 or pattern(_AMOUNT).match(message.lower, end + 1):
                break
        if count > _PHONE_DIGITS.stop:
            return None
        end = part.end()
    return (start, end) if len(digits_of(text[start:end])) in _PHONE_DIGITS else None


def phone_in_address(text: str, span: Span) -> Span | None:
    """A phone that runs on from a house number, as in a Chinese address line: "红旗路62-213800138000"."""
    start, end = span
    for first in range(start + 1, min(start + 8, end - 10)):
        if pattern("<phone.shapes>").fullmatch(text, first, end) and text[first:end].isdigit():
            nearby = pattern("<name.address_parts|name.house_words>").search(text, max(0, start - 16), start)
            return (first, end) if nearby and len(digits_of(text[start:first])) <= 4 else None
    return None


def has_order_shape(code: str) -> bool:
    digits = len(digits_of(code))
    # "iphone15" is a product, but "KX7PQ2" is a code.
    return digits >= 3 or (
        digits > 0 and len(code) >= 6 and code.isupper() and not re.match("[A-Z]{5}", code)
    )


def by_shop_pattern(text: str, shop_pattern: re.Pattern[str]) -> Iterator[Span]:
    matches = [match.span() for match in shop_pattern.finditer(text)]
    # An anchored pattern describes the number, not the message; and customers type it in either case.
    matches += [
        code.span()
        for code in CODE.finditer(text)
        if len(code[0]) <= _MAX_CHARS
        and any(map(shop_pattern.fullmatch, (code[0], code[0].upper(), f"#{code[0].upper()}")))
    ]
    taken = 0
    for start, end in sorted(matches):
        value = text[start:end]
        start, end = end - len(value.lstrip("# ")), start + len(value.rstrip())
        is_whole = HIDDEN not in value and not _splits_word(text, start) and not _splits_word(text, end)
        if is_whole and taken <= start < end:
            taken = end
            yield start, end


def _splits_word(text: str, position: int) -> bool:
    return position > 0 and _GLUED.match(text, position - 1) is not None
