"""HTTP to a store, bounded in time and size. Keys stay out of errors, and no redirect is followed."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

import httpx

from deskwren.knowledge.stores.errors import StoreRefused, StoreThrottled, StoreUnavailable

MAX_REPLY_BYTES = 16_000_000
REQUEST_SECONDS = 30.0
_DEFAULT_RETRY_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Reply:
    store: str
    status: int
    headers: httpx.Headers
    body: bytes

    @property
    def at(self) -> datetime:
        """The time by the store's clock, which may differ from ours."""
        with suppress(KeyError, ValueError):
            sent = parsedate_to_datetime(self.headers["Date"])
            return sent.replace(tzinfo=sent.tzinfo or UTC)
        return datetime.now(UTC)

    def json(self, start: int = 0) -> Any:
        """`start` is the byte at which the JSON begins."""
        try:
            return json.loads(self.body[start:])
        except (ValueError, RecursionError):
            raise StoreUnavailable(
                f"{self.store} answered with something other than data (status {self.status}): "
                "check the address, and that no firewall or maintenance page is in the way."
            ) from None


class StoreHttp:
    def __init__(self, store: str, url: str, setting: str) -> None:
        """`setting` is the variable that holds `url`, which errors name."""
        self._store = store
        self._setting = setting
        # A compressed reply could unpack to any size.
        headers = {"Accept": "application/json", "Accept-Encoding": "identity", "User-Agent": "deskwren"}
        # Plain HTTP is for loopback alone, so it must not go to a proxy, which would read the keys.
        self._client = httpx.AsyncClient(
            base_url=url, headers=headers, timeout=None, trust_env=url.lower().startswith("https:")
        )

    async def close(self) -> None:
        await self._client.aclose()

    async def request(self, method: str, path: str, **options: Any) -> Reply:
        """`options` are httpx's. A redirect, 429 and 5xx raise, and other statuses are left to the caller."""
        try:
            async with asyncio.timeout(REQUEST_SECONDS), self._client.stream(method, path, **options) as got:
                self._check_status(got)
                return Reply(self._store, got.status_code, got.headers, await self._body(got))
        except TimeoutError:
            cause = f"did not answer within {REQUEST_SECONDS:g} seconds"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"cannot be reached ({type(error).__name__})"
        raise StoreUnavailable(f"{self._store} {cause}: check the store at {self._setting}.")

    def _check_status(self, response: httpx.Response) -> None:
        status = response.status_code
        if response.is_redirect:
            raise StoreRefused(
                f"{self._store} redirects elsewhere (status {status}), and keys are not sent on: "
                f"set {self._setting} to the store's own address."
            )
        if status == 429:
            asked = response.headers.get("Retry-After", "")
            seconds = float(asked) if asked.replace(".", "", 1).isdecimal() else _DEFAULT_RETRY_SECONDS
            raise StoreThrottled(self._store, seconds)
        if status >= 500:
            raise StoreUnavailable(
                f"{self._store} is failing (status {status}): check the store at {self._setting}."
            )

    async def _body(self, response: httpx.Response) -> bytes:
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > MAX_REPLY_BYTES:
                raise StoreUnavailable(
                    f"{self._store} sent more than {MAX_REPLY_BYTES:,} bytes: check {self._setting}."
                )
        return bytes(body)
