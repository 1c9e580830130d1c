"""The Bot API's wire format: parameters in, errors out.

The names in botapi_fields.json are those of Bot API 10.1, taken from
PaulSonOfLars/telegram-bot-api-spec (MIT, see botapi.LICENSE).
"""

import json
from pathlib import Path

from .forms import Upload, read_form
from .server import Response

FIELDS = json.loads(Path(__file__).with_name("botapi_fields.json").read_text(encoding="utf-8"))

# Every value travels as a string. These stay one even when they read as JSON, like the text "1042".
STRINGS = {
    "business_connection_id",
    "callback_query_id",
    "caption",
    "file_id",
    "message_effect_id",
    "name",
    "text",
}


class ApiError(Exception):
    def __init__(self, status, description, parameters=None):
        super().__init__(description)
        body = {"ok": False, "error_code": status, "description": description}
        self.response = Response(status, body | ({"parameters": parameters} if parameters else {}))


class Malformed(ApiError):
    """An error that is the caller's own mistake."""


def bad_request(reason):
    return Malformed(400, f"Bad Request: {reason}")


def failure(reason):
    """A 400 that a well-formed call can meet, because of the state of a chat or a file."""
    return ApiError(400, f"Bad Request: {reason}")


def read_parameters(request):
    if (form := read_form(request)) is None:
        raise bad_request("the body is not a form")
    return {name: _decoded(name, value) for name, value in form.items()}


def check_names(method, parameters):
    """Stricter than Telegram, which ignores a misspelt parameter and so hides the mistake."""
    if method not in FIELDS:
        raise Malformed(404, "Not Found: method not found")
    required, optional = FIELDS[method]["required"], FIELDS[method]["optional"]
    if unknown := sorted(parameters.keys() - {*required, *optional}):
        raise bad_request(f"unknown parameter {', '.join(unknown)}")
    if missing := [name for name in required if name not in parameters]:
        raise bad_request(f"missing parameter {', '.join(missing)}")


def _decoded(name, value):
    if name in STRINGS or isinstance(value, Upload):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value
