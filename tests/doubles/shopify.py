"""Shopify's Admin GraphQL API, on loopback. It parses each query, and answers only what was selected.

It is as awkward as Shopify is said to be: queries are priced and throttled, errors come with status 200,
searches return near matches, orders vanish after 60 days, and a denied field is null beside an error.
"""

import json
import re
import time
from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from functools import cache
from itertools import count, islice
from urllib.parse import parse_qsl

from graphql import Undefined, parse, value_from_ast_untyped

from .double import Double
from .server import Response

TOKEN, CLIENT_ID, CLIENT_SECRET = "shpat_fixed0token", "client0id", "shpss_client0secret"
MOST_POINTS = 1000
_CONNECTIONS = {"orders", "products", "lineItems", "fulfillmentLineItems", "variants"}
_SCOPES = {"orders": "read_orders", "order": "read_orders", "products": "read_products"}
_FILTER = re.compile(r"""(\w+):(?:>='([^']*)'|"((?:[^"\\]|\\.)*)")""")
_parse = cache(parse)


class _Failed(Exception):
    pass


def money(amount, currency="EUR"):
    return {"presentmentMoney": {"amount": str(amount), "currencyCode": currency}}


def line(name, quantity=1, **fields):
    counts = dict.fromkeys(("quantity", "currentQuantity", "unfulfilledQuantity"), quantity)
    return {"name": name, **counts, **fields}


def variant(title="Default Title", price="24.0", stock=5, tracked=True, **fields):
    stocked = {"inventoryQuantity": stock, "inventoryItem": {"tracked": tracked}, "availableForSale": True}
    return {"title": title, "price": price, **stocked, **fields}


def _error(message, code, **more):
    return {"message": message, "extensions": {"code": code}, **more}


class ShopifyDouble(Double):
    def __init__(self, clock=lambda: datetime.now(UTC)):
        super().__init__()
        self.clock = clock
        self.requests = []
        self.orders, self.products = {}, {}
        """By name and by handle."""
        self.scopes = {"read_orders", "read_products"}
        self.denied_fields = set()
        self.tokens = {TOKEN}
        self.points_per_second = 1_000_000
        self.throttled = 0
        self.drained = False
        """Whether another program has just emptied the bucket."""
        self._points, self._counted_at = MOST_POINTS, time.monotonic()
        self._ids = count(5_000_000_001)
        self._sorted = {}

    @property
    def variables(self):
        return {
            "DESKWREN_SHOPIFY_URL": self.url,
            "DESKWREN_SHOPIFY_CLIENT_ID": CLIENT_ID,
            "DESKWREN_SHOPIFY_CLIENT_SECRET": CLIENT_SECRET,
        }

    def now(self, **ago):
        return f"{self.clock() - timedelta(**ago):%Y-%m-%dT%H:%M:%SZ}"

    def put_order(self, name, **fields):
        """Place an order, or change it."""
        usual = self.orders.get(name) or {
            "id": f"gid://shopify/Order/{next(self._ids)}",
            "name": name,
            "email": "ana@example.org",
            "createdAt": self.now(),
            "displayFinancialStatus": "PAID",
            "displayFulfillmentStatus": "UNFULFILLED",
            "currentTotalPriceSet": money("24.0"),
            "lineItems": [line("Mug")],
            "fulfillments": [],
            "refunds": [],
        }
        self._put(self.orders, name, usual, fields)

    def ship(self, name, tracking, lines=(), state="FULFILLED", **fields):
        fulfillment = {
            "id": f"gid://shopify/Fulfillment/{next(self._ids)}",
            "status": "SUCCESS",
            "displayStatus": "IN_TRANSIT",
            "createdAt": self.now(),
            "trackingInfo": [
                {"company": "DHL", "number": tracking, "url": f"https://dhl.example/{tracking}"}
            ],
            "fulfillmentLineItems": [{"quantity": 1, "lineItem": {"name": one}} for one in lines],
        }
        fulfillments = [*self.orders[name]["fulfillments"], fulfillment | fields]
        self.put_order(name, fulfillments=fulfillments, displayFulfillmentStatus=state)

    def put_product(self, first_handle, **fields):
        usual = self.products.get(first_handle) or {
            "id": f"gid://shopify/Product/{next(self._ids)}",
            "handle": first_handle,
            "title": first_handle.title(),
            "status": "ACTIVE",
            "onlineStoreUrl": f"https://tea.example/products/{first_handle}",
            "variants": [variant()],
        }
        self._put(self.products, first_handle, usual, fields)

    def delete(self, name):
        with self._changed:
            del (self.orders if name in self.orders else self.products)[name]
            self._sorted.clear()

    def fail(self, status=500, body="", times=None, **response):
        self._add_fault(lambda _: True, Response(status, body, **response), times)

    def hold_later_pages(self):
        return self._add_gate(lambda request: b'"after":"' in request.body.replace(b" ", b""))

    def _put(self, table, key, usual, fields):
        with self._changed:
            table[key] = usual | {"updatedAt": self.now()} | fields
            self._sorted.clear()

    def _respond(self, request):
        with self._changed:
            self.requests.append(request)
        self._pass_gates(request)
        with self._changed:
            if fault := self._take_fault(request):
                return fault
            if request.path == "/admin/oauth/access_token":
                return self._grant(dict(parse_qsl(request.body.decode())))
            if request.path != "/admin/api/2026-10/graphql.json":
                return Response(404, {"errors": "Not Found"})
            if request.headers["X-Shopify-Access-Token"] not in self.tokens:
                return Response(401, {"errors": "[API] Invalid API key or access token"})
            body = self._execute(**json.loads(request.body))
            return Response(200, body, headers={"Date": format_datetime(self.clock(), usegmt=True)})

    def _grant(self, form):
        if form != {
            "grant_type": "client_credentials",
            "client_id": CLIENT_ID,
            "client_secret": CLIENT_SECRET,
        }:
            return Response(400, "<html>Oauth error invalid_request</html>", "text/html")
        self.tokens.add(token := f"shpat_granted{next(self._ids)}")
        return Response(200, {"access_token": token, "scope": ",".join(self.scopes), "expires_in": 86399})

    def _execute(self, query, variables):
        operation = _parse(query).definitions[0]
        cost, now = _cost(operation, variables), time.monotonic()
        if cost > MOST_POINTS:
            return {"errors": [_error(f"Query cost is {cost}", "MAX_COST_EXCEEDED")]}
        self._points = min(MOST_POINTS, self._points + (now - self._counted_at) * self.points_per_second)
        if self.drained:
            self._points, self.drained = 0, False
        self._counted_at, errors = now, []
        if cost > self._points:
            self.throttled += 1
            body = {"errors": [_error("Throttled", "THROTTLED")]}
        else:
            self._points -= cost
            try:
                body = {"data": self._select(None, operation, variables, [], errors)}
            except _Failed as failure:
                body, errors = {"data": None}, list(failure.args)
            body |= {"errors": errors} if errors else {}
        bucket = {
            "maximumAvailable": MOST_POINTS,
            "currentlyAvailable": int(self._points),
            "restoreRate": self.points_per_second,
        }
        return body | {"extensions": {"cost": {"requestedQueryCost": cost, "throttleStatus": bucket}}}

    def _select(self, value, node, variables, path, errors):
        if isinstance(value, list):
            return [self._select(one, node, variables, [*path, n], errors) for n, one in enumerate(value)]
        selected = {}
        for field in node.selection_set.selections:
            name, key = field.name.value, (field.alias or field.name).value
            arguments = _arguments(field, variables)
            if name in self.denied_fields:
                errors.append(_error(f"Not approved to use {name}.", "ACCESS_DENIED", path=[*path, key]))
                found = None
            else:
                found = value.get(name) if path else self._root(name, arguments)
            if path and name in _CONNECTIONS and found is not None:
                start = int(arguments.get("after") or 0)
                end = start + arguments["first"]
                found = _connection(found[start:end], end < len(found), str(end))
            if field.selection_set and found is not None:
                found = self._select(found, field, variables, [*path, key], errors)
            selected[key] = found
        return selected

    def _root(self, name, arguments):
        if name in _SCOPES and _SCOPES[name] not in self.scopes:
            raise _Failed(_error(f"Access denied for {name} field.", "ACCESS_DENIED", path=[name]))
        if name == "shop":
            return {"currencyCode": "EUR"}
        if name in _CONNECTIONS:
            return self._list(name, **arguments)
        among = (self.products if name == "product" else self.orders).values()
        if name == "fulfillment":
            among = (one for order in among for one in order["fulfillments"])
        return next((one for one in among if one["id"] == arguments["id"]), None)

    def _list(self, name, first, after=None, query=None, sortKey="ID"):
        def position(one):
            return f"{one['updatedAt'] if sortKey == 'UPDATED_AT' else ''}|{one['id']}"

        if (name, sortKey) not in self._sorted:
            self._sorted[name, sortKey] = sorted(getattr(self, name).values(), key=position)
        found = self._sorted[name, sortKey]
        found = islice(found, bisect_right(found, after or "", key=position), None)
        if name == "orders" and "read_all_orders" not in self.scopes:
            oldest = self.now(days=60)
            found = (one for one in found if one["createdAt"] >= oldest)
        # A malformed filter is ignored, and so lists every order.
        if asked := _FILTER.fullmatch(query or ""):
            field = {"confirmation_number": "confirmationNumber"}.get(asked[1], asked[1])
            text = re.sub(r"\\(.)", r"\1", asked[3] or "").lower()
            if field == "updated_at":
                found = (one for one in found if one["updatedAt"] >= asked[2])
            else:
                found = (one for one in found if text in (one.get(field) or "").lower())
        page = list(islice(found, first + 1))
        return _connection(page[:first], len(page) > first, position(page[:first][-1]) if page else None)


def _connection(nodes, has_next, cursor):
    return {"nodes": nodes, "pageInfo": {"hasNextPage": has_next, "endCursor": cursor}}


def _arguments(field, variables):
    given = {one.name.value: value_from_ast_untyped(one.value, variables) for one in field.arguments or ()}
    return {name: value for name, value in given.items() if value is not Undefined}


def _cost(node, variables):
    """An object costs a point, and a connection two and those of every row that it could return."""
    total = 0
    for field in node.selection_set.selections:
        if field.name.value in _CONNECTIONS:
            total += 2 + _arguments(field, variables)["first"] * _cost(field, variables)
        elif field.selection_set and field.name.value != "pageInfo":
            total += 1 + _cost(field, variables)
    return total
