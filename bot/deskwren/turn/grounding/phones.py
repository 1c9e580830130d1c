"""Makes a phone equal to itself with and without its country code, and to no other country's."""

import re

from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

_DIGITS = range(7, 18)
# North America and Russia write a lone digit for the country: "1-800-...", "8 (912) ...".
_LONE_DIGIT = {"1": "1", "7": "7", "8": "7"}
_LONE = re.compile(r"[178][ .(-]")


def wanted_as(number: str) -> set[str]:
    """A phone in a reply is sourced by any number that is `offered_as` one of these."""
    country, national = _split(number)
    if not national:
        return set()
    if country:
        return {f"+{country} {national}", country + national, f"local {national}"}
    return {f"abroad {national}"} | (set() if number.isdigit() else {f"unmarked {national}"})


def offered_as(number: str) -> set[str]:
    country, national = _split(number)
    if not national:
        return set()
    if country:
        return {f"+{country} {national}", country + national, f"abroad {national}"}
    keys = {f"local {national}"}
    if len(national) == 11 and national[0] in _LONE_DIGIT:
        keys |= {f"+{_LONE_DIGIT[national[0]]} {national[1:]}", f"unmarked {national[1:]}"}
    return keys


def _split(number: str) -> tuple[str, str]:
    digits = re.sub("[ ()./+-]", "", number)
    if not digits.isdigit() or len(digits) not in _DIGITS:
        return "", ""
    if "+" in number or (digits.startswith("00") and len(digits) > 11):
        digits = digits.removeprefix("00")
        for size in (1, 2, 3):
            if int(digits[:size]) in COUNTRY_CODE_TO_REGION_CODE:
                return digits[:size], digits[size:].removeprefix("0")
    if len(digits) == 11 and _LONE.match(number):
        return _LONE_DIGIT[digits[0]], digits[1:]
    return "", digits.removeprefix("0")
