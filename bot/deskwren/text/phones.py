"""Comparing phone numbers, which people write with and without a country code or a trunk prefix."""

import re
from contextlib import suppress

import phonenumbers

_DIGITS = range(7, 18)
# North America and Russia put one digit before a ten-digit number: "1-800-...", "8 (912) ...".
_COUNTRY_OF_PREFIX = {"1": "1", "7": "7", "8": "7"}
_SEPARATE_PREFIX = re.compile(r"[178][ .(-]")
_ENDING_DIGITS = 8


def digits_of(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)


def phone_key(phone: str) -> str:
    """The digits without a country code or trunk prefix. The phone need not be valid anywhere.

    Keys are stored, and hashed with order numbers, so the result for a phone must never change.
    """
    typed = digits_of(phone)
    digits = typed.lstrip("0")
    if "+" in phone or typed.startswith("00") or len(digits) > 11:
        digits = digits.removeprefix(_country_code(digits)).lstrip("0")
    return digits[1:] if _has_prefix(digits) else digits


def lost_its_plus(phone: str) -> bool:
    """Whether this may be +33612345678 as a spreadsheet saves it, which looks like a national number."""
    if re.fullmatch("[2-9][0-9]{10}", phone):
        with suppress(phonenumbers.NumberParseException):
            return phonenumbers.is_valid_number(phonenumbers.parse(f"+{phone}"))
    return False


def phone_ending(phone: str) -> str:
    """The last digits, which are the same with and without a country code."""
    return re.sub(r"\D", "", phone)[-_ENDING_DIGITS:]


def wanted_as(number: str) -> set[str]:
    """A phone in a reply matches any number in a source that is `offered_as` one of these.

    Unlike `phone_key`, these tell the same national number in two countries apart.
    """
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
    if _has_prefix(national):
        keys |= {f"+{_COUNTRY_OF_PREFIX[national[0]]} {national[1:]}", f"unmarked {national[1:]}"}
    return keys


def _split(number: str) -> tuple[str, str]:
    """The country code, if one is written, and the national number. Both are empty if it is no phone."""
    digits = re.sub("[ ()./+-]", "", number)
    if not digits.isdigit() or len(digits) not in _DIGITS:
        return "", ""
    if "+" in number or (digits.startswith("00") and len(digits) > 11):
        digits = digits.removeprefix("00")
        if country := _country_code(digits):
            return country, digits.removeprefix(country).removeprefix("0")
    if len(digits) == 11 and _SEPARATE_PREFIX.match(number):
        return _COUNTRY_OF_PREFIX[digits[0]], digits[1:]
    return "", digits.removeprefix("0")


def _country_code(digits: str) -> str:
    # No country code is the start of another, so at most one length fits.
    starts = (digits[:length] for length in (1, 2, 3))
    return next((code for code in starts if int(code or 0) in phonenumbers.COUNTRY_CODE_TO_REGION_CODE), "")


def _has_prefix(digits: str) -> bool:
    return len(digits) == 11 and digits[0] in _COUNTRY_OF_PREFIX
