"""Requests to an OpenAI-compatible server: the client, reading a response, and retries."""

import asyncio
import json
import random
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol, TypeVar
from urllib.parse import parse_qsl, urlsplit
from urllib.request import getproxies

import aiohttp
import openai
from pydantic import SecretStr

from deskwren.llm.model import ModelError

T = TypeVar("T")

_RETRY_PAUSES_SECONDS = (0.2, 0.8)
_LONGEST_RETRY_WAIT_SECONDS = 5
"""A customer is waiting, so a longer Retry-After ends the call."""
_FAILED_FINISH_REASONS = ("error", "abort", "insufficient_system_resource")
_STATUS_OF_LABEL = {
    "rate_limit_exceeded": 429,
    "rate_limit_error": 429,
    "authentication_error": 401,
    "invalid_request_error": 400,
}


class ServerError(Exception):
    """An error that the server reported, by its HTTP status or inside a 200."""

    def __init__(self, status: int, body: object, headers: Mapping[str, str]) -> None:
        super().__init__(status)
        self.status = status
        self.body = body
        """May quote the prompt or the key, so it is never logged."""
        self.headers = headers


_CALL_FAILURES = (ServerError, openai.OpenAIError, TimeoutError, ConnectionError, ValueError, RecursionError)


class _RawResponse(Protocol):
    @property
    def content(self) -> bytes: ...

    @property
    def headers(self) -> Mapping[str, str]: ...


def connect(url: str, key: SecretStr | None, *, own_account: bool = True) -> openai.AsyncOpenAI:
    """`own_account` is false for any server but the first model's."""
    parts = urlsplit(url)
    query = dict(parse_qsl(parts.query, keep_blank_values=True))
    # Azure's portal shows the address of the endpoint, and owners paste that.
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    # The SDK insists on a key, and local servers want none.
    secret = key.get_secret_value() if key else "none"
    client = openai.AsyncOpenAI(
        api_key=secret,
        base_url=parts._replace(path=path, query="", fragment="").geturl(),
        default_query=query,
        # Azure's dated API takes its key in this header.
        default_headers={"api-key": secret} if "api-version" in query else None,
        max_retries=0,
        # aiohttp takes less CPU time than the SDK's default, but cannot use every kind of proxy.
        http_client=None if getproxies().keys() - {"no"} else openai.DefaultAioHttpClient(),
        timeout=openai.Timeout(None, connect=5),
    )
    if not own_account:
        # The SDK takes these from the environment, where they describe the first model's account.
        client.organization = client.project = None
    return client


async def read_json(request: Awaitable[_RawResponse]) -> Any:
    """The body of a `with_raw_response` call. The SDK's own types would hide a malformed one."""
    try:
        response = await request
    except openai.APIStatusError as error:
        raise ServerError(error.status_code, error.body, error.response.headers) from None
    except aiohttp.ClientError:
        # The SDK translates only some of these, and not the one for an answer that is not HTTP.
        raise ConnectionError from None
    body = json.loads(response.content)
    if (reported := _error_inside(body)) is not None:
        raise ServerError(_status_of(reported), reported, response.headers)
    return body


def _error_inside(body: object) -> object:
    match body:
        case {"error": error} | [{"error": error}] if error:
            return error
        case {"choices": [{"error": error}, *_]} if error:
            return error
        case {"choices": [{"finish_reason": reason}, *_]} if reason in _FAILED_FINISH_REASONS:
            return {}
    return None


def _status_of(error: object) -> int:
    """The HTTP status that an error inside a 200 stands for."""
    if not isinstance(error, dict):
        # LM Studio answers a wrong address with a bare string.
        return 200
    for label in (str(error.get(field)) for field in ("code", "status", "type")):
        if label.isdecimal() and 400 <= int(label) <= 599:
            return int(label)
        if label in _STATUS_OF_LABEL:
            return _STATUS_OF_LABEL[label]
    return 502


async def call_with_retries(
    request: Callable[[], Awaitable[T]], explain: Callable[[Exception], ModelError], seconds: float
) -> T:
    now = asyncio.get_running_loop().time
    deadline = now() + seconds
    pauses = iter(_RETRY_PAUSES_SECONDS)
    while True:
        try:
            # The SDK's timeout limits each read, not the call.
            async with asyncio.timeout_at(deadline):
                return await request()
        except _CALL_FAILURES as error:
            failure = explain(error)
        pause = next(pauses, None)
        if pause is None or failure.retry_seconds is None:
            raise failure
        # Jitter keeps the chats that failed together from retrying together.
        wait = max(failure.retry_seconds, pause * random.uniform(0.5, 1))
        if wait > _LONGEST_RETRY_WAIT_SECONDS or now() + wait >= deadline:
            raise failure
        await asyncio.sleep(wait)
