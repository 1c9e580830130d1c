"""Keyed hashes of a buyer's email or phone, by which a proven contact finds all its orders."""

import hmac
from contextlib import suppress

import phonenumbers

from deskwren.knowledge.orders.pairs import emails_in, phones_in
from deskwren_storage.repositories.knowledge.orders import PHONE_TERM

_LONGEST_NATIONAL = 11


def buyer_hashes(secret: str, written: str, country: str | None = None) -> set[str]:
    """A phone whose country is not known gets none: the same digits are someone else's in another country."""
    if emails := emails_in(written):
        return {_keyed(secret, one) for one in emails}
    phones = filter(None, (_international(phone, country) for phone in phones_in(written)))
    return {PHONE_TERM + _keyed(secret, one) for one in phones}


def _keyed(secret: str, contact: str) -> str:
    return hmac.digest(secret.encode(), contact.encode(errors="replace"), "sha256")[:16].hex()


def _international(phone: str, country: str | None) -> str | None:
    region = (country or "").strip().upper()
    if region not in phonenumbers.SUPPORTED_REGIONS:
        region = "ZZ"
    if phone.startswith("00"):
        phone = f"+{phone[2:]}"
    with suppress(phonenumbers.NumberParseException):
        # A spreadsheet drops the plus. Only a number too long to be a national one gets it back.
        if phone.isdigit() and len(phone) > _LONGEST_NATIONAL and phone[0] != "0":
            whole = phonenumbers.parse(f"+{phone}")
            phone = f"+{phone}" if phonenumbers.is_valid_number(whole) else phone
        return phonenumbers.format_number(
            phonenumbers.parse(phone, region), phonenumbers.PhoneNumberFormat.E164
        )
    return None
