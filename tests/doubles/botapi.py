"""The Bot API's wire format: parameters in, errors out.

The names in botapi_fields.json are those of Bot API 10.1, taken from
PaulSonOfLars/telegram-bot-api-spec (MIT, see botapi.LICENSE).
"""

import email.policy
import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl

from .server import Response

FIELDS = json.loads(Path(__file__).with_name("botapi_fields.json").read_text(encoding="utf-8"))

# Every value travels as a string. These stay one even when they read as JSON, like the text "1042".
STRINGS = {"business_connection_id", "caption", "message_effect_id", "text"}


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


class ApiError(Exception):
    def __init__(self, status, description, parameters=None):
        super().__init__(description)
        body = {"ok": False, "error_code": status, "description": description}
        self.response = Response(status, body | ({"parameters": parameters} if parameters else {}))


class Malformed(ApiError):
    """An error that is the caller's own mistake."""


def bad_request(reason):
    return Malformed(400, f"Bad Request: {reason}")


def read_parameters(request):
    if request.headers.get_content_type() == "multipart/form-data":
        pairs = _parts(request)
    elif request.headers.get_content_type() == "application/x-www-form-urlencoded" or not request.body:
        pairs = parse_qsl(request.body.decode(), keep_blank_values=True)
    else:
        raise bad_request("the body is not a form")
    return {name: _decoded(name, value) for name, value in pairs}


def check_names(method, parameters):
    """Stricter than Telegram, which ignores a misspelt parameter and so hides the mistake."""
    if method not in FIELDS:
        raise Malformed(404, "Not Found: method not found")
    required, optional = FIELDS[method]["required"], FIELDS[method]["optional"]
    if unknown := sorted(parameters.keys() - {*required, *optional}):
        raise bad_request(f"unknown parameter {', '.join(unknown)}")
    if missing := [name for name in required if name not in parameters]:
        raise bad_request(f"missing parameter {', '.join(missing)}")


def check_text(text):
    """Markup is not parsed, so it counts towards the length."""
    if not text:
        raise bad_request("message text is empty")
    if len(text.encode()) > 32_768:
        raise bad_request("text is too long")
    if not text.strip():
        raise bad_request("text must be non-empty")
    if len(text) > 4096:
        raise bad_request("message is too long")


def _parts(request):
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    for part in email.message_from_bytes(head + request.body, policy=email.policy.HTTP).iter_parts():
        name = part.get_param("name", header="Content-Disposition")
        content, file_name = part.get_payload(decode=True), part.get_filename()
        yield name, Upload(file_name, content) if file_name else content.decode()


def _decoded(name, value):
    if name in STRINGS or isinstance(value, Upload):
        return value
    try:
        return json.loads(value)
    except ValueError:
        return value
