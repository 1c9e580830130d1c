"""Logging that holds no secret and no customer's words."""

import json
import logging
import re
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote, unquote

from pydantic import SecretStr

from deskwren.config.settings import Settings

# These print URLs that hold the bot's token, or whole requests and updates.
_SILENCED_LOGGERS = ("httpx", "httpx2", "httpcore", "httpcore2", "openai", "telegram")
# The keys of `extra` that are written as fields of a JSON line.
_FIELDS = ("event", "chat", "seconds", "outcome")
_PASSWORDS = (re.compile(r"://[^\s:/]*:(\S+)@"), re.compile(r"\bpassword=([^\s&]+)"))

TURN: ContextVar[str | None] = ContextVar("turn", default=None)
"""The id of the turn that is being taken, or whose reply is being sent."""


@contextmanager
def in_turn(turn: str | None) -> Iterator[None]:
    token = TURN.set(turn)
    try:
        yield
    finally:
        TURN.reset(token)


class _RedactingFormatter(logging.Formatter):
    def __init__(self, settings: Settings, timestamps: bool) -> None:
        super().__init__()
        self._secrets = _secrets(settings)
        self._as_json = settings.log_format == "json"
        self._timestamps = timestamps

    def format(self, record: logging.LogRecord) -> str:
        message, turn = self._message(record), TURN.get()
        if self._as_json:
            line = {
                "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
                "level": record.levelname.lower(),
                "logger": record.name,
                "message": message,
            }
            fields = {name: getattr(record, name) for name in _FIELDS if hasattr(record, name)}
            return json.dumps(line | ({"turn": turn} if turn else {}) | fields)
        if turn:
            message = f"[turn {turn}] {message}"
        return f"{self.formatTime(record)} {record.levelname} {message}" if self._timestamps else message

    def _message(self, record: logging.LogRecord) -> str:
        """Secrets are hidden here, before JSON's escapes could disguise one."""
        message = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            # asyncio quotes the error in its own message.
            message = f"{message.replace(repr(error), type(error).__name__)} Traceback: {describe(error)}"
        for secret in self._secrets:
            message = message.replace(secret, "[secret]")
        for pattern in _PASSWORDS:
            message = pattern.sub(lambda found: "[secret]".join(found[0].rsplit(found[1], 1)), message)
        return message


def configure_logging(settings: Settings, *, timestamps: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_RedactingFormatter(settings, timestamps))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("deskwren").setLevel(settings.log_level.upper())
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    for name in _SILENCED_LOGGERS:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def _secrets(settings: Settings) -> list[str]:
    values = [value for _, value in settings]
    keys = [value.get_secret_value() for value in values if isinstance(value, SecretStr)]
    texts = [value for value in values if isinstance(value, str)]
    passwords = [found for text in texts for pattern in _PASSWORDS for found in pattern.findall(text)]
    # A very short one is a placeholder for a keyless server, and hiding it would garble ordinary words.
    secrets = [secret for secret in keys + passwords if len(secret) > 5]
    return [form for secret in secrets for form in (secret, quote(secret), unquote(secret))]


def describe(error: BaseException) -> str:
    """Say what an unexpected error is and where it arose, without its message, which may quote a customer."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"


class ThrottledLogger:
    """Logs the same warning at most once in `every_seconds`."""

    def __init__(self, log: logging.Logger, every_seconds: float = 300) -> None:
        self._log = log
        self._every_seconds = every_seconds
        self._logged_at: dict[str, float] = {}

    def warning(self, problem: str) -> None:
        now = time.monotonic()
        self._logged_at = {text: at for text, at in self._logged_at.items() if now - at < self._every_seconds}
        if problem not in self._logged_at:
            self._logged_at[problem] = now
            self._log.warning("%s", problem)
