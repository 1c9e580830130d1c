"""Form bodies, URL-encoded or multipart."""

import email.policy
from dataclasses import dataclass
from urllib.parse import parse_qsl


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def read_form(request):
    """Strings and Uploads by name, or None if the body is no form."""
    if request.headers.get_content_type() == "multipart/form-data":
        return dict(_parts(request))
    if request.headers.get_content_type() == "application/x-www-form-urlencoded" or not request.body:
        return dict(parse_qsl(request.body.decode(), keep_blank_values=True))
    return None


def _parts(request):
    head = f"Content-Type: {request.headers['Content-Type']}\r\n\r\n".encode()
    for part in email.message_from_bytes(head + request.body, policy=email.policy.HTTP).iter_parts():
        name = part.get_param("name", header="Content-Disposition")
        content, file_name = part.get_payload(decode=True), part.get_filename()
        yield name, Upload(file_name, content) if file_name else content.decode()
