import os

import pytest

from deskwren_storage.store import Store
from tests.doubles import KEY, TOKEN, ModelDouble, TelegramDouble
from tests.harness import Clock, Shop

_OURS = ("DESKWREN_", "OPENAI_", "TELEGRAM_", "DATABASE_URL")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings or `.env`, and none can download a vocabulary."""
    for name in list(os.environ):
        if name.startswith(_OURS) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKWREN_TOKENIZER", "estimate")
    # These make a real customer's chat pleasant and a test slow. Their own tests turn them on.
    monkeypatch.setenv("DESKWREN_BURST_SECONDS", "0")
    monkeypatch.setenv("DESKWREN_PACING", "false")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def database_url(monkeypatch, tmp_path):
    """An empty database, which the settings name."""
    url = f"sqlite:///{tmp_path / 'desk.db'}"
    monkeypatch.setenv("DATABASE_URL", url)
    return url


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(database_url, clock):
    with Store.open(database_url, clock) as opened:
        yield opened


@pytest.fixture
def model(monkeypatch):
    """A model server, which the settings name. Without this fixture, deskwren is in no-model mode."""
    with ModelDouble() as double:
        monkeypatch.setenv("OPENAI_BASE_URL", double.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("DESKWREN_MODEL", "reply-model")
        monkeypatch.setenv("DESKWREN_MEMORY_MODEL", "memory-model")
        yield double


@pytest.fixture
def telegram(monkeypatch):
    with TelegramDouble() as double:
        monkeypatch.setenv("TELEGRAM_API_URL", double.url)
        monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
        yield double
        assert double.refused == []


@pytest.fixture
def shop(telegram, database_url, store, clock, tmp_path):
    with Shop(telegram, store, clock, tmp_path) as opened:
        yield opened
