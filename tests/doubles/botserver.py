"""The Bot API's front door: it checks a call, records it, and hands it to its handler."""

import re
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import unquote

from .botapi import ApiError, Malformed, check_names, read_parameters
from .double import Double
from .server import Response

BOT = {"id": 123456, "is_bot": True, "first_name": "Shop", "username": "shop_bot"}
DOWNLOAD = "download"  # no method of the API, but it can be failed, dropped and held like one
HANDLERS = {}


def serves(method):
    """Register a handler. It runs under the lock, and returns the call's result or raises ApiError."""

    def register(handler):
        HANDLERS[method] = handler
        return handler

    return register


@dataclass(frozen=True)
class Drop:
    delivered: bool


class BotServer(Double):
    def __init__(self, token):
        super().__init__()
        self.token = token
        self.has_topics_enabled = False  # in private chats
        self.refused = []  # "method: description" for each malformed call
        self._attempts = defaultdict(list)
        self._calls = defaultdict(list)

    def calls(self, method):
        """The parameters of each call that was carried out. A poll counts from when it starts."""
        with self._changed:
            return list(self._calls[method])

    def attempts(self, method):
        """Like `calls`, with those that were held, failed or dropped."""
        with self._changed:
            return list(self._attempts[method])

    def fail(self, method, status, description, *, times=1, chat_id=None, parameters=None):
        """Answer the next calls with an error; with `times=None`, all until `heal()`."""
        self._add_fault(_matcher(method, chat_id), ApiError(status, description, parameters).response, times)

    def answer_with(self, method, body):
        """Answer the next call with this body and status 200, as something in between may."""
        self._add_fault(_matcher(method, None), Response(200, body), 1)

    def drop(self, method, times=1, *, chat_id=None, delivered=False):
        """Hang up on the next calls. With `delivered`, they take effect first."""
        self._add_fault(_matcher(method, chat_id), Drop(delivered), times)

    def hold(self, method, *, chat_id=None):
        """Keep new calls waiting. They take effect on release, even if their client has died."""
        return self._add_gate(_matcher(method, chat_id))

    def _respond(self, request):
        route = re.fullmatch(r"(/file)?/bot([^/]*)/(.*)", unquote(request.path))
        is_download, token, method = route.groups() if route else (None, None, request.path)
        try:
            if not route:
                raise Malformed(404, "Not Found")
            if token != self.token:
                raise ApiError(401, "Unauthorized")
            if is_download:
                return self._attempt(DOWNLOAD, {"file_path": method})
            parameters = read_parameters(request)
            check_names(method, parameters)
            return self._attempt(method, parameters)
        except ApiError as error:
            if isinstance(error, Malformed):
                with self._changed:
                    self.refused.append(f"{method}: {error}")
                    self._changed.notify_all()
            return error.response

    def _attempt(self, method, parameters):
        with self._changed:
            self._attempts[method].append(parameters)
            self._changed.notify_all()
        self._pass_gates((method, parameters))
        fault = self._take_fault((method, parameters))
        if fault is None:
            return self._carry_out(method, parameters)
        if not isinstance(fault, Drop):
            return fault
        if fault.delivered:
            self._carry_out(method, parameters)
        return None

    def _carry_out(self, method, parameters):
        with self._changed:
            result = HANDLERS[method](self, parameters)
            if method != "getUpdates":
                self._calls[method].append(parameters)
            self._changed.notify_all()
        if method == DOWNLOAD:
            return Response(200, result, "application/octet-stream")
        return Response(200, {"ok": True, "result": result})

    @serves("getMe")
    def _get_me(self, parameters):
        topics = {"has_topics_enabled": True} if self.has_topics_enabled else {}
        return BOT | {"id": int(self.token.partition(":")[0])} | topics


def _matcher(method, chat_id):
    if method not in HANDLERS:
        raise ValueError(f"The double does not serve {method}, so this would never happen.")

    def matches(call):
        called, parameters = call
        return called == method and chat_id in (None, parameters.get("chat_id"))

    return matches
