"""`eval` and `chat --dry-run` only read the shop's database."""

import json
import os
import signal
import subprocess
from contextlib import closing
from functools import partial
from itertools import chain

import pytest

from deskwren_storage.engine.urls import connect
from deskwren_storage.maintenance.copy import shop_tables
from deskwren_storage.maintenance.sandbox import open_sandbox
from tests.harness import deskwren
from tests.harness.command import COMMAND

pytestmark = pytest.mark.usefixtures("loaded")

BUSY = [
    {"turns": ["order 1042, wrong@example.org", "sorry, ana@example.org", "Is it kosher?"]},
    {"turns": ["I want to talk to a human", "Hello?"]},
]


@pytest.fixture
def contents(database_url):
    def read():
        with closing(connect(database_url)) as database, database.reading() as sql:
            return {table.name: sorted(map(repr, chain(*table.read(sql)))) for table in shop_tables()}

    return read


def test_beside_a_worker_nothing_is_stored_or_sent(shop, model, telegram, contents, questions, evaluate):
    ana = shop.open(admins="7").customer(501)
    ana.says("I'm Ana Silva, order 1042")
    shop.settle()
    model.reply = "No idea. I will ask, and get back to you. [STAFF]"

    def of_chats():
        # The worker renews its own leases meanwhile.
        return contents() | {"claims": []}

    before = of_chats()
    lines = evaluate(questions(*BUSY), DESKWREN_ADMINS="7") + evaluate("--from-chats", 5, DESKWREN_ADMINS="7")
    deskwren("chat", "--chat", "501", "--dry-run", stdin="Is it kosher? I'm ana@example.org\n/human")
    assert [one["handed_over"] for one in lines] == [True] * 3
    assert of_chats() == before
    assert len(ana.received) == 1


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_cut_short_leaves_nothing(model, contents, questions, tmp_path, ending):
    (tmp_path / "scratch").mkdir()
    before, file = contents(), questions(*BUSY, {"turns": ["Last one?"]})
    gates = []

    def reply(call):
        if call.number == 3:
            gates.append(model.hold())
        return "Yes."

    model.reply = reply
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    # A test run that a shell put in the background ignores SIGINT, and so would its children.
    heed_sigint = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [*COMMAND, "eval", file, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, preexec_fn=heed_sigint) as run:
        assert json.loads(run.stdout.readline())["reply"] == "Yes."
        with gates[0] as gate:
            gate.wait_arrived()
            run.send_signal(ending)
            assert run.wait(60) == (130 if ending == signal.SIGINT else -ending)
    assert contents() == before
    assert list((tmp_path / "scratch").iterdir()) == []


def test_the_copy_has_the_shop_and_only_the_chat_that_is_asked_for(database_url):
    for chat in ("501", "502"):
        deskwren("chat", "--chat", chat, stdin="I'm Ana Silva")
    with open_sandbox(database_url) as sandbox:
        sandbox.copy_chat("502")
        with sandbox.store.reading() as tx:
            assert (tx.chats.ids(), tx.messages.count("501"), tx.facts.all("501")) == (["502"], 0, [])
            assert tx.orders.find("1042")


def test_a_dry_run_has_the_chats_memory_and_its_own_but_keeps_neither(model, contents):
    deskwren("chat", "--chat", "501", stdin="I'm Ana Silva, order 1042, ana@example.org")
    before = contents()
    done = deskwren("chat", "--chat", "501", "--dry-run", stdin="My phone is +1 415 555 0123\nWhere is it?")
    assert all(word in model.replies[-1].system for word in ("Ana Silva", "LP48120937", "555 0123"))
    assert "Dry run" in done.stderr
    assert contents() == before


def test_typing_into_a_customers_chat_is_stored_after_a_warning(shop):
    ana = shop.open().customer(501)
    ana.says("Hello")
    assert "--dry-run" not in deskwren("chat", "--chat", "trial", stdin="I'm Bo Li").stderr
    assert "--dry-run" in deskwren("chat", "--chat", "501", stdin="my order is 1042").stderr
    assert "1042" in deskwren("memory", "501").stdout
