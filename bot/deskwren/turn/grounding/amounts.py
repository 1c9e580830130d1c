"""Amounts of money, in hundredths and with no currency: an order file often names none."""

import re
from collections.abc import Iterator
from decimal import Decimal

from deskwren.language.cues import meaning, pattern
from deskwren.turn.grounding.normalized_text import LETTERS, NormalizedText, Span

FIGURE = (
    r"(?:[1-9][0-9]{0,2}(?P<mark>[,.' ])[0-9]{3}(?:(?P=mark)[0-9]{3}){0,3}(?![0-9])|[0-9]{1,12}+)"
    r"(?:[.,][0-9]{1,4}+)?"
)
_NUMBER = re.compile(rf"(?<![0-9])(?<![0-9][.,:/])(?:{FIGURE}|(?<=[$€£])\.[0-9]{{2}})(?![0-9])")
_SIGN = "[$€£¥₽₹₴]"
_BEFORE = rf"(?:(?:(?<![a-z])(?:us|r|ca?|au?|hk|mx))?{_SIGN}|<details.currency_codes>) ?\Z"
_AFTER = (
    r"(?: ?(?:(?P<thousand><details.thousand>)|(?P<ten_thousand><details.ten_thousand>)"
    r"|(?P<million><details.million>)))?"
    rf"(?P<currency>(?:,-)?[ -]?(?:{_SIGN}(?![0-9])|(?P<cents>¢|<details.cents>)"
    r"|<details.currency_codes|details.currencies>))?"
)
_SCALES = {"thousand": 10**3, "ten_thousand": 10**4, "million": 10**6}
_RANGE = "-| - |~| ?<details.range_to> ?"
_MEASURE = r" ?%|[ -]?<details.units>(?!:)|[.:/-][0-9]|[a-z]"
_PRICED = r"<details.price>(?:[ :=\"]|<details.links|details.price_links>){0,8}\Z"
_NEAR_MONEY = r"<details.price|details.paying>[^0-9.!?;,，。\n\0]{0,25}\Z"
_IDENTIFIED = (
    r"(?:[#№]|<details.order|details.phone|details.number|details.other_labels|details.ending>"
    r"(?:[ :.]|<details.links>){0,6}|[a-z]-?|[0-9]-|[(+]|<details.before_date> )\Z"
)
_DECIMALS = re.compile(r"[.,][0-9]{2}\Z")
_DAY_AND_MONTH = re.compile(r"(?:[0-2]?[0-9]|3[01])\.(?:0[1-9]|1[0-2])")
_COUNTED = f" (?!<details.joins|details.after_amount>)[{LETTERS}]"
_NUMBER_WORD = "<figures.numbers|figures.hundreds>"
# Words such as "pounds" make an amount only in a source, where taking a weight for one stops no reply.
_LOOSE = (
    rf"(?:(?P<digits>(?<![0-9.,]){FIGURE}) ?<details.maybe_currencies>"
    rf"|(?P<words>(?:{_NUMBER_WORD}[ -]?(?:<details.joins> )?){{1,5}})"
    r"<details.currencies|details.maybe_currencies>|<details.named_amounts>)"
)
_MAY_BE_LOOSE = "<details.currencies|details.maybe_currencies|details.named_amounts>"


def extract_amounts(normalized: NormalizedText, *, in_source: bool = False) -> list[tuple[Span, int]]:
    """Blank out the amounts and return them. In a source they need no currency, as people leave it out."""
    found = list(_amounts(normalized, in_source))
    if found:
        normalized.blank(span for span, _ in found)
    if in_source and may_spell_amount(normalized.lower):
        found += [(one.span(), _loose_value(one)) for one in pattern(_LOOSE).finditer(normalized.lower)]
    return found


def may_spell_amount(lower: str) -> bool:
    return pattern(_MAY_BE_LOOSE).search(lower) is not None


def _loose_value(amount: re.Match[str]) -> int:
    """In hundredths, of "20 pounds", "a fiver" or "two hundred and fifty dollars"."""
    if amount["digits"]:
        return round(value_of(amount["digits"]) * 100)
    if not amount["words"]:
        return 100 * int(meaning("details.named_amounts", amount[0]))
    total = 0
    for word in pattern(_NUMBER_WORD).findall(amount["words"]):
        number = int(meaning("figures.numbers|figures.hundreds", word))
        total = total * number if 0 < total < number >= 100 else total + number
    return 100 * total


def _amounts(normalized: NormalizedText, in_source: bool) -> Iterator[tuple[Span, int]]:
    lower = normalized.lower
    read_to = 0
    unmarked: re.Match[str] | None = None
    opens_range = False
    for number in _NUMBER.finditer(lower):
        start, end = number.span()
        sign = pattern(_BEFORE).search(lower, max(read_to, start - 5), start)
        after = pattern(_AFTER).match(lower, end)
        assert after is not None
        if sign or after["currency"]:
            if unmarked and not sign and _is_range(unmarked, number):
                yield unmarked.span(), _hundredths(unmarked[0], after)
            # In "$5 $6" the second sign is the next amount's.
            own = not (sign and after["currency"] and re.search(_SIGN, after["currency"]))
            read_to = after.end() if own else end
            yield (sign.start() if sign else start, read_to), _hundredths(number[0], after)
            unmarked, opens_range = None, not after["currency"]
            continue
        closes_range = opens_range and start == read_to + 1 and lower[read_to] in "-~"
        is_scaled = in_source and any(after[name] for name in _SCALES)
        if is_scaled or (
            not pattern(_MEASURE).match(lower, end)
            and (closes_range or _is_money(normalized, number, in_source))
        ):
            read_to = end
            yield (start, end), _hundredths(number[0], after)
        else:
            unmarked = number
        opens_range = False


def _is_range(first: re.Match[str], second: re.Match[str]) -> bool:
    """Tells "10-20 €" from "order 1042 - 20 €"."""
    if not pattern(_RANGE).fullmatch(first.string, first.end(), second.start()):
        return False
    start = first.start()
    before = pattern("<details.range_from> ").sub("", first.string[max(0, start - 20) : start])
    return value_of(first[0]) < value_of(second[0]) and not pattern(_IDENTIFIED).search(before)


def _is_money(normalized: NormalizedText, number: re.Match[str], in_source: bool) -> bool:
    """Whether a number with no currency is an amount."""
    figure, (start, end) = number[0], number.span()
    has_cents = _DECIMALS.search(figure) is not None
    if not has_cents and (figure[0] == "0" or (figure.isdigit() and len(figure) > 6)):
        return False
    if normalized.before(_PRICED, start):
        return in_source or has_cents or not pattern(_COUNTED).match(normalized.lower, end)
    if not (in_source or has_cents) or (not has_cents and normalized.before(_IDENTIFIED, start)):
        return False
    if not in_source and _DAY_AND_MONTH.fullmatch(figure):
        return False
    if normalized.before(_NEAR_MONEY, start):
        return has_cents or (len(figure) <= 4 and not pattern(_COUNTED).match(normalized.lower, end))
    # A short number that is a whole message answers "how much?" more often than "which order?".
    alone = len(figure) <= 3 and len(normalized.lower) <= len(figure) + 1
    return in_source and (has_cents or alone)


def value_of(figure: str) -> Decimal:
    whole, fraction = figure, ""
    if last := re.search(r"[.,]([0-9]+)\Z", figure):
        head = figure[: last.start()]
        if len(last[1]) != 3 or head == "0" or set(head) - set(f"0123456789{last[0][0]}"):
            whole, fraction = head, last[1]
    return Decimal(f"0{re.sub('[^0-9]', '', whole)}.{fraction}")


def _hundredths(figure: str, after: re.Match[str]) -> int:
    scale = next((scale for name, scale in _SCALES.items() if after[name]), 1)
    return round(value_of(figure) * scale * (1 if after["cents"] else 100))
