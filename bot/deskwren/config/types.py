"""The kinds of value that settings take: how each is read from text, and the error for a bad one."""

import re
from collections.abc import Callable
from ipaddress import ip_address
from typing import Annotated
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, SecretStr

from deskwren.config.hours import Hours
from deskwren_prompts import LANGUAGES


def _url(*schemes: str) -> AfterValidator:
    def check(value: str) -> str:
        try:
            parts = urlsplit(value)
            valid = parts.scheme in schemes and parts.hostname and parts.port != 0
        except ValueError:
            valid = False
        if not valid or re.search(r"\s", value):
            raise ValueError(f"it should be an address that starts with {':// or '.join(schemes)}://")
        return value.rstrip("/")

    return AfterValidator(check)


def _store_address(value: str) -> str:
    parts = urlsplit(value)
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("it should be the store's address alone, with no key in it")
    try:
        loopback = ip_address(parts.hostname or "").is_loopback
    except ValueError:
        loopback = parts.hostname == "localhost"
    if parts.scheme != "https" and not loopback:
        raise ValueError("it should start with https://, or the store's keys would travel unencrypted")
    return value


def _secret(pattern: str, expected: str) -> AfterValidator:
    def check(value: SecretStr) -> SecretStr:
        if not re.fullmatch(pattern, value.get_secret_value()):
            raise ValueError(f"it should be {expected}")
        return value

    return AfterValidator(check)


def _from_text(convert: Callable[[str], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: convert(value) if isinstance(value, str) else value)


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        city = name.rpartition("/")[2].replace(" ", "_").lower()
        meant = (zone for zone in sorted(available_timezones()) if zone.lower().endswith(f"/{city}"))
        raise ValueError(f"it should be a time zone such as {next(meant, 'Europe/Berlin')}") from None


def _order_pattern(source: str) -> re.Pattern[str]:
    try:
        pattern = re.compile(source, re.IGNORECASE)
    except re.error as error:
        raise ValueError(f"it should be a regular expression ({error})") from None
    if pattern.fullmatch(""):
        raise ValueError("it should not match empty text")
    return pattern


def _user_ids(listed: str) -> list[str]:
    ids = re.findall(r"[^\s,;，\[\]]+", listed)
    if not all(re.fullmatch(r"[1-9][0-9]*", user_id) for user_id in ids):
        raise ValueError("it should be Telegram user ids, which are numbers, separated by commas")
    return ids


def _language(code: str) -> str:
    if code.lower() not in LANGUAGES:
        raise ValueError(f"it should be one of {', '.join(LANGUAGES)}")
    return code.lower()


ANY_CASE = _from_text(str.lower)
WebAddress = Annotated[str, _url("http", "https")]
StoreAddress = Annotated[WebAddress, AfterValidator(_store_address)]
BotToken = Annotated[SecretStr, _secret(r"\d+:[!-~]+", "the token from @BotFather, like 123456:ABC-DEF")]
ApiKey = Annotated[SecretStr, _secret(r"[!-~]+", "the key alone, with no spaces or accented letters")]
ProxyAddress = Annotated[str, _url("http", "https", "socks5", "socks5h")]
OrderPattern = Annotated[re.Pattern[str], _from_text(_order_pattern)]
TimeZone = Annotated[ZoneInfo, _from_text(_zone)]
UserIds = Annotated[frozenset[int], _from_text(_user_ids)]
Language = Annotated[str, _from_text(_language)]
OpeningHours = Annotated[Hours, _from_text(Hours.parse)]
HourOrOff = Annotated[int | None, _from_text(lambda text: None if text.lower() == "off" else text)]
