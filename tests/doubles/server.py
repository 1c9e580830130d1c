"""The HTTP server under every double."""

import json
import socket
import socketserver
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message
    body: bytes
    method: str


@dataclass(frozen=True)
class Response:
    status: int
    body: object  # bytes and strings go out as they are, anything else as JSON
    content_type: str = "application/json"
    headers: dict = field(default_factory=dict)

    def encode(self):
        body = self.body if isinstance(self.body, str | bytes) else json.dumps(self.body)
        body = body.encode() if isinstance(body, str) else body
        headers = {"Content-Type": self.content_type, "Content-Length": len(body), **self.headers}
        reason = BaseHTTPRequestHandler.responses.get(self.status, ("Unknown",))[0]
        head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"HTTP/1.1 {self.status} {reason}\r\n{head}\r\n".encode() + body


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        # A client that was killed halfway through its request has asked for nothing.
        request = Request(self.path, self.headers, body, self.command)
        response = self.server.respond(request) if len(body) == length else None
        if response is None:
            self.close_connection = True
        else:
            # One write: a head and a body sent apart can wait 40 ms for a delayed ACK.
            self.wfile.write(response.encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Server(socketserver.ThreadingTCPServer):
    """Passes each Request to `respond`, which returns a Response, or None to hang up."""

    daemon_threads = True
    request_queue_size = 4096

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond = respond
        self.errors = []
        self._connections = set()

    def start(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
        # Kept-alive connections would otherwise go on being served.
        for connection in self._connections.copy():
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def process_request(self, request, client_address):
        self._connections.add(request)
        super().process_request(request, client_address)

    def shutdown_request(self, request):
        self._connections.discard(request)
        super().shutdown_request(request)

    def handle_error(self, request, client_address):
        # Tests kill clients on purpose, so a broken connection is no news.
        if not isinstance(sys.exception(), ConnectionError):
            self.errors.append(sys.exception())
