"""Asks the shop's own HTTP endpoint for an order, as `docs/developers/formats.md` describes."""

import asyncio
import json
import logging
from datetime import datetime, tzinfo
from enum import Enum, auto

import httpx
from pydantic import ValidationError

from deskwren.config.settings import Settings
from deskwren.knowledge.orders.endpoint_reply import OrderReply
from deskwren.knowledge.orders.pairs import contacts_in, order_key, pair_of
from deskwren.knowledge.orders.saving import hashed_record
from deskwren.telemetry.logs import ThrottledLogger
from deskwren_storage.repositories.knowledge.orders import OrderRecord
from deskwren_storage.store import Clock

MAX_REPLY_BYTES = 64 * 1024

log = logging.getLogger(__name__)


class Miss(Enum):
    UNKNOWN = auto()
    FAILED = auto()


Answer = OrderRecord | Miss


class _BadReply(Exception):
    pass


class Endpoint:
    def __init__(self, settings: Settings, clock: Clock) -> None:
        # A compressed reply could unpack to any size.
        headers = {"Accept": "application/json", "Accept-Encoding": "identity"}
        if settings.order_token:
            headers["Authorization"] = f"Bearer {settings.order_token.get_secret_value()}"
        self._client = httpx.AsyncClient(headers=headers, timeout=None, follow_redirects=False)
        self._url = str(settings.order_url)
        self._clock = clock
        self._zone = settings.timezone
        self._throttled = ThrottledLogger(log)

    async def close(self) -> None:
        await self._client.aclose()

    async def fetch(self, number: str, deadline: float) -> Answer:
        """`deadline` is on the event loop's clock."""
        try:
            async with asyncio.timeout_at(deadline):
                body = await self._ask(number)
            return (
                Miss.UNKNOWN if body is None else _record(body, order_key(number), self._clock(), self._zone)
            )
        except TimeoutError:
            cause = "did not answer within DESKWREN_ORDER_SECONDS"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"cannot be reached ({type(error).__name__})"
        except _BadReply as error:
            cause = str(error)
        self._throttled.warning(f"The order endpoint {cause}: check the service at DESKWREN_ORDER_URL.")
        return Miss.FAILED

    async def _ask(self, number: str) -> bytes | None:
        request = {"number": number.lstrip("#＃ ")}
        async with self._client.stream("POST", self._url, json=request) as response:
            # A web server's own page for a wrong address says nothing of the order.
            if response.status_code == 404 and "html" not in response.headers.get("Content-Type", ""):
                return None
            if response.status_code != 200:
                raise _BadReply(f"answered with status {response.status_code}")
            body = b""
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise _BadReply(f"sent more than {MAX_REPLY_BYTES:,} bytes")
            return body


def _record(body: bytes, key: str, at: datetime, zone: tzinfo) -> OrderRecord:
    try:
        # Numbers stay as they were written: 44.50 keeps its zero, and a long id its digits.
        reply = OrderReply.model_validate(json.loads(body, parse_int=str, parse_float=str))
    except ValidationError as error:
        place = error.errors()[0]["loc"]
        raise _BadReply(f"sent no usable {place[0] if place else 'order'}") from None
    except (ValueError, RecursionError):
        raise _BadReply("sent something that is not JSON") from None
    if order_key(reply.number) != key:
        raise _BadReply("sent another order than the one asked for")
    if not reply.model_fields_set & {"email", "phone"}:
        raise _BadReply("sent neither email nor phone")
    contacts = contacts_in(reply.email or "") | contacts_in(reply.phone or "")
    return hashed_record(reply.order(at, zone), (pair_of(key, one) for one in contacts), ())
