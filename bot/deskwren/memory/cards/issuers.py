"""Which digits can be a card's: an issuer's prefix, a length that this issuer uses, and the Luhn digit."""

import re

_ISSUERS = {
    "Visa": r"4(?:\d{12}|\d{15}|\d{18})",
    "Mastercard": r"(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}",
    "American Express": r"3[47]\d{13}",
    "Discover": r"(?:6011|64[4-9]\d|65\d\d)\d{12,15}",
    "JCB": r"35(?:2[89]|[3-8]\d)\d{12,15}",
    "UnionPay": r"(?:62\d\d|81[0-6]\d|817[01])\d{12,15}",
    "Diners Club": r"(?:30[0-5]\d|3095|3[689]\d\d)\d{10,15}",
    "Mir": r"220[0-4]\d{12,15}",
    "Maestro": r"(?:5018|5020|5038|5893|6304|6759|676[1-3])\d{12,15}",
}
ISSUED = re.compile("|".join(_ISSUERS.values()))
# All that Maestro may use. It takes in so many parcel and phone numbers that it needs a card cue.
ANY_MAESTRO = re.compile(r"(?:5[06-9]|6\d)\d{10,17}")

_DOUBLED = str.maketrans("0123456789", "0246813579")


def passes_luhn(digits: str) -> bool:
    return sum(map(int, digits[::-2] + digits[-2::-2].translate(_DOUBLED))) % 10 == 0
