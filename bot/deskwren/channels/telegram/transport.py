"""The HTTP client under python-telegram-bot."""

import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode
from urllib.request import getproxies

import aiohttp
import httpx
from telegram.error import NetworkError, TimedOut
from telegram.request import HTTPXRequest, RequestData

# Both are what httpx has.
_CONNECT_SECONDS = 5
_KEEPALIVE_SECONDS = 5


class Transport(HTTPXRequest):
    """Plain calls go through aiohttp, at a third of the CPU time. Files and proxies stay with httpx.

    aiohttp has no SOCKS, and no time limit on writing an upload.
    """

    def __init__(self, proxy: str | None, read_seconds: float = 5) -> None:
        self._tls = httpx.create_ssl_context()
        super().__init__(proxy=proxy, read_timeout=read_seconds, httpx_kwargs={"verify": self._tls})
        self._is_direct = not (proxy or getproxies().keys() - {"no"})
        self._session: aiohttp.ClientSession | None = None

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *args: Any, **timeouts: Any
    ) -> tuple[int, bytes]:
        # Calls are POSTs, and downloads are GETs.
        is_call = method == "POST"
        if self._is_direct and is_call and request_data and not request_data.contains_files:
            status, body = await self._post(url, request_data, timeouts.get("read_timeout"))
        else:
            status, body = await super().do_request(url, method, request_data, *args, **timeouts)
        # For a 200 with no result, the library raises `KeyError` or `TypeError`, as a bug of ours would.
        if is_call and status < HTTPStatus.MULTIPLE_CHOICES and not _has_result(body):
            raise NetworkError("The answer has no result.")
        return status, body

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None
        await super().shutdown()

    async def _post(self, url: str, data: RequestData, read_seconds: object) -> tuple[int, bytes]:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(ssl=self._tls, keepalive_timeout=_KEEPALIVE_SECONDS),
            headers={"User-Agent": self.USER_AGENT, "Content-Type": "application/x-www-form-urlencoded"},
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        timeout = aiohttp.ClientTimeout(
            connect=_CONNECT_SECONDS,
            sock_read=read_seconds if isinstance(read_seconds, int | float) else self.read_timeout,
        )
        form = urlencode(data.json_parameters).encode()
        try:
            async with self._session.post(url, data=form, timeout=timeout, allow_redirects=False) as response:
                return response.status, await response.read()
        except TimeoutError:
            raise TimedOut from None
        except aiohttp.ClientError as error:
            # Its message may quote the address, which holds the token.
            raise NetworkError(type(error).__name__) from None


def _has_result(body: bytes) -> bool:
    with suppress(ValueError):
        answer = json.loads(body.decode(errors="replace"))
        return isinstance(answer, dict) and "result" in answer
    return False
