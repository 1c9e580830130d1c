"""Serving /healthz and /metrics, from threads of their own so that they can report a stuck event loop."""

import asyncio
import errno
import json
import logging
import socket
import sys
import threading
from collections.abc import Callable, Coroutine, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from wsgiref.simple_server import WSGIRequestHandler
from wsgiref.types import StartResponse, WSGIEnvironment

from prometheus_client import make_wsgi_app
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import ThreadingWSGIServer

from deskwren.errors import SettingsError
from deskwren.telemetry.logs import ThrottledLogger, describe
from deskwren.telemetry.metrics import REGISTRY
from deskwren.worker.health import DATABASE_SECONDS, Checks, Health
from deskwren_storage.errors import StorageError
from deskwren_storage.repositories.queues.entries import Queue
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
        server = _Server(host, port, _HealthApp(health, store, asyncio.get_running_loop()))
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


class _HealthApp:
    """The WSGI app of both pages, and the collector of the gauges that are read at each scrape."""

    def __init__(self, health: Health, store: Store, loop: asyncio.AbstractEventLoop) -> None:
        self._health = health
        self._store = store
        self._loop = loop
        self._pages = {"/metrics": make_wsgi_app(self), "/healthz": self._healthz}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        page = self._pages.get(environ["PATH_INFO"].rstrip("/"), _not_found)
        # Uptime monitors send HEAD, which prometheus-client refuses. Its name filter needs a registry.
        as_get = environ | {"REQUEST_METHOD": "GET", "QUERY_STRING": ""}
        try:
            body = page(as_get, start_response)
        except Exception as error:
            # The server would print the traceback past the logger, which hides secrets.
            _throttled.warning(f"A request to the health port failed: {describe(error)}.")
            start_response("500 Internal Server Error", [])
            return []
        return [] if environ["REQUEST_METHOD"] == "HEAD" else body

    def _healthz(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        problems = {part: problem for part, problem in self._checks().items() if problem}
        body = {
            "status": "failing" if problems else "ok",
            "poller": self._health.is_polling,
            "problems": problems,
        }
        status = "503 Service Unavailable" if problems else "200 OK"
        start_response(status, [("Content-Type", "application/json")])
        return [f"{json.dumps(body)}\n".encode()]

    def collect(self) -> Iterator[Metric]:
        yield from REGISTRY.collect()
        checks = self._checks()
        yield GaugeMetricFamily(
            "deskwren_poller", "1 if this worker is the one that polls.", self._health.is_polling
        )
        passes = {part: not problem for part, problem in checks.items()}
        yield _gauge("deskwren_healthy", "1 if this check of /healthz passes.", "check", passes)
        if passes["event_loop"] and passes["database"]:
            with suppress(StorageError, TimeoutError):
                yield from self._on_loop(self._store.read(_backlog_gauges), DATABASE_SECONDS)

    def _checks(self) -> Checks:
        try:
            self._on_loop(asyncio.sleep(0), LOOP_SECONDS)
            return {"event_loop": None} | self._on_loop(self._health.check(), 2 * DATABASE_SECONDS + 1)
        except TimeoutError:
            return {"event_loop": f"The event loop did not answer within {LOOP_SECONDS} seconds."}

    def _on_loop(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result(seconds)
        finally:
            future.cancel()


def _not_found(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    start_response("404 Not Found", [("Content-Type", "text/plain")])
    return [b"Ask for /healthz or /metrics.\n"]


def _backlog_gauges(tx: Transaction) -> list[Metric]:
    def per_queue(name: str, meaning: str, measure: Callable[[Queue], float]) -> Metric:
        return _gauge(name, meaning, "queue", {one.table: measure(one) for one in (tx.inbox, tx.outbox)})

    return [
        per_queue("deskwren_queue_depth", "Entries waiting.", Queue.count_waiting),
        per_queue(
            "deskwren_queue_oldest_seconds", "The age of the oldest entry waiting.", Queue.oldest_seconds
        ),
        per_queue("deskwren_queue_set_aside", "Entries set aside.", Queue.count_dead_letters),
        GaugeMetricFamily("deskwren_open_cases", "Cases that are open.", len(tx.cases.all_open())),
    ]


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(name, meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([key], value)
    return gauge


class _Server(ThreadingWSGIServer):
    # On Windows this option would let two workers share the port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, host: str, port: int, app: _HealthApp) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host.strip("[]"), port), _Request)
        self.set_app(app)

    def handle_error(self, request: object, client_address: object) -> None:
        """A client that hangs up or sends nothing is not worth a traceback."""


class _Request(WSGIRequestHandler):
    timeout = 10

    def log_message(self, format: str, *args: object) -> None:
        """Probes come every few seconds, so they are not logged."""
