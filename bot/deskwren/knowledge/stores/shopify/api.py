"""One GraphQL call to Shopify: the token, the bucket of points, and what each error means."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from time import monotonic
from typing import Any

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.knowledge.stores.errors import PositionLost, StoreRefused, StoreThrottled, StoreUnavailable
from deskwren.knowledge.stores.http import Reply, StoreHttp
from deskwren.knowledge.stores.retry import after_throttling

Json = dict[str, Any]

NAME = "Shopify"
VERSION = "2026-10"
_RENEW_AFTER = 0.9
"""The part of a token's life after which a new one is asked for."""
_CONTACT_FIELDS = {"email", "phone", "billingAddress", "shippingAddress"}
_PROTECTED = "switch on protected customer data under the app's Settings, Access requests"
_REFUSALS = {
    402: "Shopify has frozen the store (status 402): settle its bill.",
    403: "Shopify forbids this app the store (status 403): check that it is installed and not paused.",
    404: "Shopify has no such store (status 404): set DESKWREN_SHOPIFY_URL to https://NAME.myshopify.com.",
    423: "Shopify has locked the store (status 423): ask Shopify's support.",
}


class TooCostly(StoreRefused):
    def __init__(self) -> None:
        super().__init__("Shopify finds a query too costly: please report this line.")


@dataclass(frozen=True, slots=True)
class Cost:
    """What a query was priced at, and the app's bucket afterwards. The defaults are a standard plan's."""

    points: float = 0
    available: float = 1000
    capacity: float = 1000
    per_second: float = 100

    @classmethod
    def of(cls, body: Json) -> "Cost":
        cost = (body.get("extensions") or {}).get("cost") or {}
        if not (bucket := cost.get("throttleStatus")):
            return cls()
        return cls(
            float(cost.get("requestedQueryCost") or 0),
            *(float(bucket[name]) for name in ("currentlyAvailable", "maximumAvailable", "restoreRate")),
        )

    def seconds_until(self, points: float) -> float:
        return max(0, min(points, self.capacity) - self.available) / max(self.per_second, 1)


@dataclass(frozen=True, slots=True)
class Answer:
    data: Json
    cost: Cost
    at: datetime


@contextmanager
def expecting_shapes() -> Iterator[None]:
    """Shopify's JSON is read as it stands, so any other shape shows as one of these errors."""
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError):
        raise StoreUnavailable(
            "Shopify's answer has an unexpected shape: check DESKWREN_SHOPIFY_URL."
        ) from None


class ShopifyApi:
    def __init__(self, settings: Settings) -> None:
        client_id, secret = settings.shopify_client_id, settings.shopify_client_secret
        self._credentials = None
        self._token = ""
        if client_id and secret:
            self._credentials = {
                "grant_type": "client_credentials",
                "client_id": client_id.get_secret_value(),
                "client_secret": secret.get_secret_value(),
            }
        elif settings.shopify_token:
            self._token = settings.shopify_token.get_secret_value()
        else:
            raise SettingsError(
                "DESKWREN_SHOPIFY_URL needs keys: set DESKWREN_SHOPIFY_CLIENT_ID and "
                "DESKWREN_SHOPIFY_CLIENT_SECRET, or DESKWREN_SHOPIFY_TOKEN."
            )
        self._http = StoreHttp(NAME, settings.shopify_url or "", "DESKWREN_SHOPIFY_URL")
        self._renew_at = float("-inf")
        self._renewing = asyncio.Lock()
        self.scopes: list[str] = []
        """Known only once client credentials have been exchanged."""
        self.served_version = VERSION

    async def close(self) -> None:
        await self._http.close()

    async def ask(self, query: str, /, **variables: object) -> Answer:
        """An answer with any error raises: a denied field comes as null, and must not pass for an empty one.

        Throttling is waited out here, since a page and its nested lists may cost more than a full bucket.
        """
        with expecting_shapes():
            return await after_throttling(lambda: self._ask(query, variables))

    async def _ask(self, query: str, variables: Mapping[str, object]) -> Answer:
        token = await self._current_token()
        reply = await self._post(token, query, variables)
        if reply.status == 401 and self._credentials:
            reply = await self._post(await self._current_token(refused=token), query, variables)
        if reply.status == 401:
            raise self._refused_key()
        if reply.status == 403:
            # A firewall answers with this status too, but not in JSON.
            reply.json()
        if reply.status in _REFUSALS:
            raise StoreRefused(_REFUSALS[reply.status])
        body = reply.json()
        if reply.status != 200:
            raise StoreUnavailable(
                f"Shopify answered with status {reply.status}: check DESKWREN_SHOPIFY_URL."
            )
        self.served_version = reply.headers.get("X-Shopify-API-Version", VERSION)
        if errors := body.get("errors"):
            raise _explained(errors, Cost.of(body))
        return Answer(body["data"], Cost.of(body), reply.at)

    async def _post(self, token: str, query: str, variables: Mapping[str, object]) -> Reply:
        return await self._http.request(
            "POST",
            f"/admin/api/{VERSION}/graphql.json",
            json={"query": query, "variables": variables},
            headers={"X-Shopify-Access-Token": token},
        )

    async def _current_token(self, refused: str = "") -> str:
        async with self._renewing:
            if self._credentials and (monotonic() >= self._renew_at or refused == self._token):
                reply = await self._http.request("POST", "/admin/oauth/access_token", data=self._credentials)
                if reply.status in (400, 401):
                    raise self._refused_key()
                if reply.status != 403 and reply.status in _REFUSALS:
                    raise StoreRefused(_REFUSALS[reply.status])
                granted = reply.json()
                if reply.status != 200:
                    raise self._refused_key()
                self._token = granted["access_token"]
                self._renew_at = monotonic() + float(granted.get("expires_in") or 86_400) * _RENEW_AFTER
                self.scopes = (granted.get("scope") or "").split(",")
            return self._token

    def _refused_key(self) -> StoreRefused:
        if self._credentials:
            return StoreRefused(
                "Shopify refused the app's keys: check DESKWREN_SHOPIFY_CLIENT_ID and "
                "DESKWREN_SHOPIFY_CLIENT_SECRET, and that the app is installed in this store."
            )
        return StoreRefused("Shopify refused the token: check DESKWREN_SHOPIFY_TOKEN.")


def _explained(errors: list[Json], cost: Cost) -> Exception:
    """Shopify's own messages are never repeated, because they may quote a customer's text."""
    codes = {(error.get("extensions") or {}).get("code") for error in errors}
    said = " ".join(str(error.get("message")) for error in errors).lower()
    fields = {step for error in errors for step in error.get("path") or ()}
    if "THROTTLED" in codes:
        return StoreThrottled(NAME, cost.seconds_until(cost.points) if cost.points else 1)
    if "MAX_COST_EXCEEDED" in codes:
        return TooCostly()
    if "ACCESS_DENIED" in codes:
        return StoreRefused(f"Shopify denied access to {_denied(fields, said)}.")
    if "invalid cursor" in said:
        return PositionLost(NAME)
    return StoreUnavailable("Shopify answered with an error: if this lasts, upgrade deskwren or report it.")


def _denied(fields: set[str], said: str) -> str:
    if fields & _CONTACT_FIELDS:
        return f"customers' emails and phones: {_PROTECTED}, with email, phone and address"
    if "inventoryItem" in fields or "read_inventory" in said:
        return "stock: give the app the scope read_inventory"
    if fields & {"products", "product"} or "product" in said:
        return "products: give the app the scope read_products"
    if "protected" in said or "not approved" in said:
        return f"orders: {_PROTECTED}"
    return f"orders: give the app the scope read_orders, and {_PROTECTED}"
