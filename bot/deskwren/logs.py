"""Logging that holds no secret and no customer's words."""

import logging
import sys
import time
import traceback
from pathlib import Path
from urllib.parse import quote, urlsplit

from deskwren.settings import Settings

# These print URLs that hold the bot's token, or whole requests and updates.
_TALKATIVE = ("httpx", "httpx2", "httpcore", "httpcore2", "openai", "telegram")


class _Redacting(logging.Formatter):
    def __init__(self, pattern: str, secrets: list[str]) -> None:
        super().__init__(pattern)
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return line


def configure_logging(settings: Settings, *, timestamps: bool) -> None:
    handler = logging.StreamHandler(sys.stderr)
    pattern = "%(asctime)s %(levelname)s %(message)s" if timestamps else "%(message)s"
    handler.setFormatter(_Redacting(pattern, _secrets(settings)))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("deskwren").setLevel(settings.log_level.upper())
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    for name in _TALKATIVE:
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)


def _secrets(settings: Settings) -> list[str]:
    keys = [
        key.get_secret_value()
        for key in (
            settings.telegram_bot_token,
            settings.openai_api_key,
            settings.fallback_api_key,
            settings.order_token,
        )
        if key
    ]
    passwords = [
        urlsplit(url).password or "" for url in (settings.telegram_proxy, settings.openai_base_url) if url
    ]
    # A very short one is a stand-in for a keyless server, and hiding it would garble ordinary words.
    return [form for secret in keys + passwords if len(secret) > 5 for form in (secret, quote(secret))]


def describe(error: BaseException) -> str:
    """Say what an unexpected error is and where it arose, without its message, which may quote a customer."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {places}"


class Complaints:
    """Logs a lasting problem once in a while, not once for every message that meets it."""

    def __init__(self, log: logging.Logger, every_seconds: float = 300) -> None:
        self._log = log
        self._every_seconds = every_seconds
        self._last_said: dict[str, float] = {}

    def say(self, problem: str) -> None:
        now = time.monotonic()
        self._last_said = {said: at for said, at in self._last_said.items() if now - at < self._every_seconds}
        if problem not in self._last_said:
            self._last_said[problem] = now
            self._log.warning("%s", problem)
