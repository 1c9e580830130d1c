"""Serving /healthz and /metrics, from threads of their own so that they can tell of a stuck event loop."""

import asyncio
import errno
import json
import logging
import socket
import sys
import threading
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any, TypeVar

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from deskwren.errors import SettingsError
from deskwren.telemetry.logs import ThrottledLogger, describe
from deskwren.telemetry.metrics import REGISTRY
from deskwren.worker.health import DATABASE_SECONDS, Checks, Health
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)
_throttled = ThrottledLogger(log)

T = TypeVar("T")

LOOP_SECONDS = 4


@contextmanager
def health_port(host: str, port: int | None, health: Health, store: Store) -> Iterator[None]:
    """Enter this on the worker's event loop. With no port, it does nothing."""
    if port is None:
        yield
        return
    try:
        server = _Server(host, port, _Pages(health, store, asyncio.get_running_loop()))
    except (OSError, UnicodeError) as error:
        raise _explain(error, host, port) from None
    with server:
        threading.Thread(target=server.serve_forever, args=(0.2,), name="health", daemon=True).start()
        log.info("Serving /healthz and /metrics on %s, port %d.", host, port)
        try:
            yield
        finally:
            server.shutdown()


def _explain(error: Exception, host: str, port: int) -> SettingsError:
    match getattr(error, "errno", None):
        case errno.EADDRINUSE:
            return SettingsError(f"Port {port} on {host} is in use: set DESKWREN_HEALTH_PORT to a free one.")
        case errno.EACCES:
            return SettingsError(f"This user may not open port {port}: set DESKWREN_HEALTH_PORT above 1023.")
    return SettingsError("DESKWREN_HEALTH_HOST is not an address of this machine: use 127.0.0.1 or 0.0.0.0.")


class _Pages:
    def __init__(self, health: Health, store: Store, loop: asyncio.AbstractEventLoop) -> None:
        self._health = health
        self._store = store
        self._loop = loop

    def get(self, path: str) -> tuple[HTTPStatus, str, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_PLAIN_0_0_4, generate_latest(REGISTRY) + self._gauges()
        if path != "/healthz":
            return HTTPStatus.NOT_FOUND, "text/plain", b"Ask for /healthz or /metrics.\n"
        problems = {part: problem for part, problem in self._checks().items() if problem}
        body = {
            "status": "failing" if problems else "ok",
            "poller": self._health.is_polling,
            "problems": problems,
        }
        status = HTTPStatus.SERVICE_UNAVAILABLE if problems else HTTPStatus.OK
        return status, "application/json", f"{json.dumps(body)}\n".encode()

    def _checks(self) -> Checks:
        try:
            self._on_loop(asyncio.sleep(0), LOOP_SECONDS)
            return {"event_loop": None} | self._on_loop(self._health.check(), 2 * DATABASE_SECONDS + 1)
        except TimeoutError:
            return {"event_loop": f"The event loop did not answer within {LOOP_SECONDS} seconds."}

    def _gauges(self) -> bytes:
        registry, checks = CollectorRegistry(), self._checks()
        gauge = partial(Gauge, registry=registry)
        gauge("deskwren_poller", "1 if this worker is the one that polls.").set(self._health.is_polling)
        healthy = gauge("deskwren_healthy", "1 if this check of /healthz passes.", ["check"])
        for part, problem in checks.items():
            healthy.labels(part).set(not problem)
        page = generate_latest(registry)
        if not (checks["event_loop"] or checks["database"]):
            with suppress(StorageError, TimeoutError):
                page += self._on_loop(self._store.read(_backlog_gauges), DATABASE_SECONDS)
        return page

    def _on_loop(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result(seconds)
        finally:
            future.cancel()


def _backlog_gauges(tx: Transaction) -> bytes:
    registry = CollectorRegistry()
    gauge = partial(Gauge, registry=registry)
    waiting = gauge("deskwren_queue_depth", "Entries waiting.", ["queue"])
    oldest = gauge("deskwren_queue_oldest_seconds", "The age of the oldest entry waiting.", ["queue"])
    aside = gauge("deskwren_queue_set_aside", "Entries set aside.", ["queue"])
    for queue in (tx.inbox, tx.outbox):
        depth = tx.backlog.depth(queue)
        waiting.labels(queue.table).set(depth.waiting)
        oldest.labels(queue.table).set(depth.oldest_seconds)
        aside.labels(queue.table).set(depth.aside)
    gauge("deskwren_open_cases", "Cases that are open.").set(tx.backlog.open_cases())
    return generate_latest(registry)


class _Server(ThreadingTCPServer):
    # On Windows this would let two workers share the port, not one take it again after a restart.
    allow_reuse_address = sys.platform != "win32"
    daemon_threads = True

    def __init__(self, host: str, port: int, pages: _Pages) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        self.pages = pages
        super().__init__((host.strip("[]"), port), _Request)

    def handle_error(self, request: object, client_address: object) -> None:
        error = sys.exception()
        if error and not isinstance(error, OSError):
            _throttled.warning(f"A request to the health port failed: {describe(error)}.")


class _Request(BaseHTTPRequestHandler):
    server: _Server
    timeout = 10

    def do_GET(self) -> None:
        status, content_type, body = self.server.pages.get(self.path.partition("?")[0].rstrip("/"))
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self) -> None:
        self.do_GET()

    def log_message(self, format: str, *args: object) -> None:
        """A line for every probe would drown the log."""
