import gc
import logging
import os
import shutil

import pytest

from deskwren_storage.store import Store
from tests.doubles import KEY, TOKEN, ModelDouble, TelegramDouble
from tests.harness import Clock, Shop, postgres

_OURS = ("DESKWREN_", "OPENAI_", "TELEGRAM_", "DATABASE_URL")

# These use a database, but their subject is text, a file format or a server's answers, so they are not
# repeated on PostgreSQL.
_ONE_ENGINE = (
    "tests/channels/telegram/conversations/test_groups.py",
    "tests/channels/telegram/conversations/test_kinds.py",
    "tests/channels/telegram/conversations/test_pointing.py",
    "tests/channels/telegram/conversations/test_replies.py",
    "tests/channels/telegram/conversations/test_voice.py",
    "tests/cli/setup/test_init.py",
    "tests/cli/setup/test_typed_admin.py",
    "tests/desk/test_bad_input.py::test_the_fullest_card_fits_one_message",
    "tests/desk/test_default_pace.py",
    "tests/desk/test_invented_details.py",
    "tests/desk/test_knowledge.py",
    "tests/knowledge/site/test_crawl.py",
    "tests/knowledge/test_articles_files.py",
    "tests/knowledge/test_articles_headings.py",
    "tests/knowledge/test_orders_exports.py",
    "tests/knowledge/test_products.py::test_a_plain_table_is_a_source_for_replies",
    "tests/llm/",
    "tests/memory/facts/test_chats.py",
    "tests/memory/facts/test_proposals.py",
    "tests/memory/facts/test_ranks.py",
    "tests/memory/recall/test_relevance.py",
    "tests/transcripts/messengers/",
    "tests/worker/faults/test_model.py",
    "tests/worker/operations/test_logs.py",
    "tests/worker/test_failures.py",
    "tests/worker/test_model_servers.py",
)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Modules and collected tests last for the whole run, so the garbage collector need not scan them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """More processes than cores, because many tests wait for a timer or the disk."""
    return 2 * (yield) + 1


def pytest_itemcollected(item):
    """`-m database` picks the tests that are worth running again on PostgreSQL."""
    uses_one = {"database_url", "postgres_url", "cluster"} & set(item.fixturenames)
    if uses_one and not item.get_closest_marker("sqlite_only") and not item.nodeid.startswith(_ONE_ENGINE):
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
    # No test uses TLS, and each HTTP client would spend 40 ms loading the root certificates.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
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


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "desk.db"
    Store.open(f"sqlite:///{path}").close()
    return path


@pytest.fixture(scope="session")
def postgres_template():
    with postgres.fresh_database() as url:
        Store.open(url).close()
        yield url


@pytest.fixture
def migrated_postgres_url(postgres_template):
    with postgres.fresh_database(postgres_template) as url:
        yield url


@pytest.fixture
def database_url(request, monkeypatch, tmp_path):
    """An empty database, which the settings name.

    For the `store` and `memory` fixtures it is a copy of a migrated one, which is quicker than migrating.
    """
    migrated = bool({"store", "memory"} & set(request.fixturenames))
    if postgres.SERVER and not request.node.get_closest_marker("sqlite_only"):
        url = request.getfixturevalue("migrated_postgres_url" if migrated else "postgres_url")
    else:
        url = f"sqlite:///{tmp_path / 'desk.db'}"
        if migrated:
            shutil.copy(request.getfixturevalue("sqlite_template"), tmp_path / "desk.db")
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
    with Shop(telegram, store, clock, tmp_path, forks=True) as opened:
        yield opened
