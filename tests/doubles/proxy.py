"""An HTTP forward proxy that reaches only this machine's loopback address."""

from contextlib import closing
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from .double import Double
from .server import Response


class ProxyDouble(Double):
    def __init__(self):
        super().__init__()
        self.passed = []  # the URL of each request, from when it arrives

    def _respond(self, request):
        if not is_loopback(request.path):
            return Response(403, "Only loopback targets are served.", "text/plain")
        with self._changed:
            self.passed.append(request.path)
            self._changed.notify_all()
        target = urlsplit(request.path)
        path = target._replace(scheme="", netloc="").geturl()
        headers = {
            name: value for name, value in request.headers.items() if not name.lower().startswith("proxy-")
        }
        try:
            with closing(HTTPConnection("127.0.0.1", target.port)) as connection:
                connection.request(request.method, path, request.body, headers)
                answer = connection.getresponse()
                kept = {name: value for name, value in answer.getheaders() if name == "Retry-After"}
                return Response(answer.status, answer.read(), answer.getheader("Content-Type"), kept)
        except (OSError, HTTPException):
            return Response(502, "The target did not answer.", "text/plain")


def is_loopback(url):
    target = urlsplit(url)
    return target.scheme == "http" and target.hostname in ("127.0.0.1", "localhost")
