"""A WooCommerce store on loopback. `python -m checks.woocommerce` compares its shapes with a real store's."""

import json
import re
from base64 import b64encode
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from html import escape
from math import ceil
from urllib.parse import parse_qsl, urlsplit

from .double import Double
from .server import Response

KEY, SECRET = "ck_5f1c0de7", "cs_9b3a77e2"
FIREWALL_PAGE = '<html><title>Just a moment</title><script>var rules = [{"id": 7}];</script></html>'
PHP_WARNING = '<br />\n<b>Warning</b>: Undefined index [] in {closure}({"a"}) on line <b>12</b><br />\n'
_ZONE = timedelta(hours=-8)
_NO_ROUTE = (404, "rest_no_route", "No route was found matching the URL and request method.")
_ADDRESS = dict.fromkeys(
    ["first_name", "last_name", "company", "address_1", "address_2", "city", "state", "postcode", "country"],
    "",
)


def _dates(**moments):
    """Each in the shop's zone and in GMT. Neither says which it is."""
    return {
        f"date_{name}{suffix}": at and f"{at + shift:%Y-%m-%dT%H:%M:%S}"
        for name, at in moments.items()
        for suffix, shift in (("", _ZONE), ("_gmt", timedelta()))
    }


def _meta(values):
    return [{"id": n, "key": key, "value": value} for n, (key, value) in enumerate(values.items(), 1)]


def _goods(price, regular_price=None, stock=None):
    on_sale = regular_price is not None
    return {
        "status": "publish",
        "sku": "",
        "price": price,
        "regular_price": regular_price or price,
        "sale_price": price if on_sale else "",
        "on_sale": on_sale,
        **_dates(on_sale_to=None),
        "manage_stock": stock is not None,
        "stock_quantity": stock,
        "stock_status": "outofstock" if stock == 0 else "instock",
        "attributes": [],
        "meta_data": [],
    }


class _Error(Exception):
    def response(self):
        status, code, message = self.args
        return Response(status, {"code": code, "message": message, "data": {"status": status}})


class WooCommerceDouble(Double):
    """Orders and products share one series of ids. Methods take the id, which need not be the number."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self.orders, self.products = {}, {}
        self.drops_authorization = False
        self.printed_first = ""
        self.has_fulfillments = True
        self.has_tracking_extension = False
        self.clock = lambda: datetime.now(UTC)
        self._variations, self._fulfillments, self._trackings = {}, {}, {}
        self._last_id = 9

    @property
    def settings(self):
        names = (f"DESKWREN_WOOCOMMERCE_{name}" for name in ("URL", "KEY", "SECRET"))
        return dict(zip(names, (self.url, KEY, SECRET), strict=True))

    @property
    def paths(self):
        return [urlsplit(request.path).path.removeprefix("/wp-json/") for request in self.requests]

    def add_order(self, number=None, email="ana@example.org", phone="", items=(("Mug", 1),), **fields):
        with self._changed:
            id, now = self._new_id(fields), self.clock()
            billing = {"first_name": "Ana", "address_1": "3 Alder Row", "country": "GB", "email": email}
            self.orders[id] = {
                "id": id,
                "number": str(number or id),
                "status": "processing",
                "currency": "EUR",
                "total": "44.50",
                "customer_id": 0,
                "order_key": f"wc_order_k{id}",
                "payment_url": f"{self.url}/checkout/order-pay/{id}/?key=wc_order_k{id}",
                "billing": _ADDRESS | billing | {"phone": phone},
                "shipping": _ADDRESS | {"phone": ""},
                "line_items": [
                    {"id": n, "name": escape(name), "quantity": quantity, "sku": "", "meta_data": []}
                    for n, (name, quantity) in enumerate(items, 1)
                ],
                "shipping_lines": [{"id": 90, "method_title": "Standard", "method_id": "flat_rate"}],
                "refunds": [],
                "meta_data": [],
                **_dates(created=now, modified=now, paid=now, completed=None),
                **fields,
            }
            return id

    def add_product(self, name, price="", regular_price=None, stock=None, **fields):
        with self._changed:
            id = self._new_id(fields)
            self.products[id] = {
                "id": id,
                "name": escape(name),
                "type": "simple",
                "permalink": f"{self.url}/?p={id}",
                "catalog_visibility": "visible",
                "post_password": "",
                "description": "",
                "short_description": "",
                "categories": [{"id": 1, "name": "Uncategorized", "slug": "uncategorized"}],
                "tags": [],
                "brands": [],
                "variations": [],
                **_goods(price, regular_price, stock),
                **_dates(modified=self.clock()),
                **fields,
            }
            return id

    def add_variation(self, product, option, price, regular_price=None, stock=None, **fields):
        with self._changed:
            id, own = self._new_id(fields), self._variations.setdefault(product, {})
            attributes = [{"id": 0, "name": "Size", "slug": "size", "option": option}]
            own[id] = {"id": id, **_goods(price, regular_price, stock), "attributes": attributes, **fields}
            self.update(product, type="variable", variations=list(own))

    def update(self, id, **fields):
        with self._changed:
            (self.orders.get(id) or self.products[id]).update(_dates(modified=self.clock()), **fields)

    def delete(self, id):
        with self._changed:
            del (self.orders if id in self.orders else self.products)[id]

    def refund(self, id, amount):
        refund = {"id": self._new_id({}), "reason": "Cracked", "total": f"-{amount}", "total_tax": "0.00"}
        self.update(id, refunds=[refund, *self.orders[id]["refunds"]])

    def ship(self, id, tracking, carrier="DHL", url="", home="fulfillments", items=None):
        """`home` is fulfillments, extension or meta. With `items`, by line, only those are sent."""
        with self._changed:
            order, now = self.orders[id], self.clock()
            meta = {one["key"]: one["value"] for one in order["meta_data"]}
            entry = {"tracking_number": tracking, "tracking_provider": carrier}
            if home == "fulfillments":
                sent = items or {line["id"]: line["quantity"] for line in order["line_items"]}
                self._fulfillments.setdefault(id, []).append(
                    self._fulfillment(id, sent, tracking, carrier, url)
                )
                meta["_fulfillment_status"] = "partially_fulfilled" if items else "fulfilled"
            elif home == "extension":
                self.has_tracking_extension = True
                entry |= {"tracking_id": "7f3e", "tracking_link": url, "date_shipped": f"{now:%Y-%m-%d}"}
                self._trackings.setdefault(id, []).append(entry)
            else:
                entry |= {"custom_tracking_link": url, "date_shipped": str(int(now.timestamp()))}
                meta.setdefault("_wc_shipment_tracking_items", []).append(entry)
            done = {} if items else {"status": "completed", **_dates(completed=now)}
            self.update(id, meta_data=_meta(meta), **done)

    def fail(self, status=500, body="", times=None, path="", **response):
        self._add_fault(lambda request: path in request.path, Response(status, body, **response), times)

    def hold(self):
        return self._add_gate(lambda _: True)

    def _new_id(self, fields):
        self._last_id = max(self._last_id + 1, fields.get("id", 0))
        return fields.get("id", self._last_id)

    def _fulfillment(self, id, sent, tracking, carrier, url):
        now = f"{self.clock():%Y-%m-%dT%H:%M:%SZ}"
        about = {
            "_items": [{"item_id": line, "qty": quantity} for line, quantity in sent.items()],
            "_tracking_number": tracking,
            "_shipment_provider": carrier,
            "_tracking_url": url,
            "_date_fulfilled": now,
        }
        state = {"status": "fulfilled", "is_fulfilled": "1", "date_updated": now, "date_deleted": None}
        return {"id": 1, "entity_type": "WC_Order", "entity_id": str(id), **state, "meta_data": _meta(about)}

    def _respond(self, request):
        with self._changed:
            self.requests.append(request)
        self._pass_gates(request)
        if fault := self._take_fault(request):
            return fault
        address = urlsplit(request.path)
        query = dict(parse_qsl(address.query))
        if not address.path.startswith("/wp-json/"):
            return Response(404, "<html><h1>Page not found</h1></html>", "text/html")
        assert request.method == "GET", "The store must only be read."
        with self._changed:
            try:
                self._authenticate(request, query)
                response = self._route(address.path.removeprefix("/wp-json/"), query)
            except _Error as error:
                response = error.response()
            body = self.printed_first + json.dumps(response.body, separators=(",", ":")).replace("/", "\\/")
        headers = {"Date": format_datetime(self.clock(), usegmt=True), **response.headers}
        return Response(response.status, body, "application/json; charset=UTF-8", headers)

    def _authenticate(self, request, query):
        header = "" if self.drops_authorization else request.headers.get("Authorization", "")
        if "consumer_key" in query:
            header = (
                "Basic " + b64encode(f"{query['consumer_key']}:{query['consumer_secret']}".encode()).decode()
            )
        if header == "Basic " + b64encode(f"{KEY}:{SECRET}".encode()).decode():
            return
        # The key and its colon fill whole groups of base64, so they are a prefix of the header.
        if header.startswith("Basic " + b64encode(f"{KEY}:".encode()).decode()):
            raise _Error(401, "woocommerce_rest_authentication_error", "Consumer secret is invalid.")
        raise _Error(401, "woocommerce_rest_cannot_view", "Sorry, you cannot list resources.")

    def _route(self, path, query):
        id = int(found[1]) if (found := re.search(r"/(\d+)", path)) else None
        match re.sub(r"/\d+", "/ID", path):
            case "wc/v3/orders":
                return _list(self.orders, query)
            case "wc/v3/products":
                return _list(self.products, query)
            case "wc/v3/products/ID/variations":
                return _list(self._variations.get(id, {}), query)
            case "wc/v3/data/currencies/current":
                return Response(200, {"code": "EUR", "name": "Euro", "symbol": "&euro;"})
            case "wc/v3/orders/ID":
                found = self.orders.get(id) and _only_fields(self.orders[id], query)
            case "wc/v3/orders/ID/fulfillments" if self.has_fulfillments:
                found = self._fulfillments.get(id, [])
            case "wc-shipment-tracking/v3/orders/ID/shipment-trackings" if self.has_tracking_extension:
                found = self._trackings.get(id, [])
            case _:
                raise _Error(*_NO_ROUTE)
        if id not in self.orders:
            raise _Error(404, "woocommerce_rest_shop_order_invalid_id", "Invalid ID.")
        return Response(200, found)


def _list(stored, query):
    size, page = int(query.get("per_page", 10)), int(query.get("page", 1))
    if not 1 <= size <= 100:
        raise _Error(400, "rest_invalid_param", "Invalid parameter(s): per_page")
    status = query.get("status", "any")
    items = [
        one
        for one in stored.values()
        if (one["status"] != "trash" if status == "any" else one["status"] == status)
    ]
    if after := query.get("modified_after"):
        field = "date_modified_gmt" if query.get("dates_are_gmt") == "true" else "date_modified"
        items = [one for one in items if one[field] > after]
    if words := query.get("search", "").lower():
        items = [one for one in items if _is_found(one, words)]
    items.sort(key=lambda one: one["id"], reverse=query.get("order") != "asc")
    headers = {"X-WP-Total": len(items), "X-WP-TotalPages": ceil(len(items) / size)}
    shown = [_only_fields(one, query) for one in items[(page - 1) * size : page * size]]
    return Response(200, shown, headers=headers)


def _is_found(order, words):
    """By its id, or by any part of an address or an item's name. A plugin's number is not searched."""
    texts = [*order["billing"].values(), *(line["name"] for line in order["line_items"])]
    return words == str(order["id"]) or any(words in text.lower() for text in texts)


def _only_fields(item, query):
    wanted = query["_fields"].split(",") if "_fields" in query else item
    return {name: item[name] for name in wanted if name in item}
