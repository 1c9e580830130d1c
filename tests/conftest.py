import logging
import os

import pytest

from deskwren_storage.store import Store
from tests.doubles import KEY, TOKEN, ModelDouble, TelegramDouble
from tests.harness import Clock, Shop, postgres

_OURS = ("DESKWREN_", "OPENAI_", "TELEGRAM_", "DATABASE_URL")


def pytest_itemcollected(item):
    """`-m database` picks the tests that are worth running again on PostgreSQL."""
    uses_one = {"database_url", "postgres_url", "cluster"} & set(item.fixturenames)
    if uses_one and not item.get_closest_marker("sqlite_only"):
        item.add_marker("database")


def pytest_terminal_summary(terminalreporter):
    if not postgres.SERVER:
        terminalreporter.write_line(
            "Skipped: everything on PostgreSQL. `python3 dev.py test-postgres` runs that."
        )


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings or `.env`, and none can download a vocabulary."""
    for name in list(os.environ):
        if (name.startswith(_OURS) and name != postgres.VARIABLE) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKWREN_TOKENIZER", "estimate")
    # These make a real customer's chat pleasant and a test slow. Their own tests turn them on.
    monkeypatch.setenv("DESKWREN_BURST_SECONDS", "0")
    monkeypatch.setenv("DESKWREN_PACING", "false")
    monkeypatch.chdir(tmp_path)
    # An earlier test may have configured logging as a command does.
    logging.getLogger("deskwren").setLevel(logging.NOTSET)


@pytest.fixture
def postgres_url():
    """An empty schema on the PostgreSQL server that the run was given."""
    if not postgres.SERVER:
        pytest.skip(f"{postgres.VARIABLE} names no server")
    with postgres.fresh_schema() as url:
        yield url


@pytest.fixture
def database_url(request, monkeypatch, tmp_path):
    """An empty database, which the settings name."""
    if postgres.SERVER and not request.node.get_closest_marker("sqlite_only"):
        url = request.getfixturevalue("postgres_url")
    else:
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
