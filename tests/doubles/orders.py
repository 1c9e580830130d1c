"""A shop's order endpoint, on loopback."""

import json

from .double import Double
from .server import Response


class OrdersDouble(Double):
    """Answers as `docs/developers/formats.md` asks a shop to."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self._orders = {}

    @property
    def asked(self):
        return [json.loads(request.body)["number"] for request in self.requests]

    def add(self, number, **fields):
        self._orders[number] = {"number": number, "status": "shipped", **fields}

    def fail(self, status=500, body="", times=None, **response):
        self._add_fault(lambda _: True, Response(status, body, **response), times)

    def hold(self):
        return self._add_gate(lambda _: True)

    def _respond(self, request):
        with self._changed:
            self.requests.append(request)
        self._pass_gates(request)
        order = self._orders.get(json.loads(request.body)["number"])
        return self._take_fault(request) or (Response(200, order) if order else Response(404, {}))
