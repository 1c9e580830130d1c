"""Several workers on one database: a PostgreSQL server, or the SQLite file that they overlap on."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import timedelta
from functools import partial

import pytest

from deskwren.config.settings import Settings
from deskwren.desk.followups import follow_up
from deskwren.desk.handoff import Desk
from deskwren.desk.notifier import Notifier
from deskwren.memory.recorder import Recorder
from deskwren_storage.repositories.queues.claims import LEASE_SECONDS, Work
from deskwren_storage.repositories.queues.limits import Rate
from deskwren_storage.store import Store
from tests.harness import Clock
from tests.harness.workers import WorkerThread, shorten_leases


def echo(call):
    return f"About {call.dialogue[-1][1]}"


@pytest.fixture
def start_worker(shop):
    """Each has a clock of its own, which is so many seconds ahead."""

    def start(ahead=0, **settings):
        clock = Clock()
        clock.advance(seconds=ahead)
        worker = WorkerThread(clock, settings)
        shop.callback(worker.stop)
        return worker

    return start


def on_three_workers(database_url, clock, work, times):
    """Run a write so many times at once on each of three stores, and give all the results."""

    async def run(store):
        return await asyncio.gather(*(store.write(work) for _ in range(times)))

    with ExitStack() as stack, ThreadPoolExecutor(3) as threads:
        stores = [stack.enter_context(Store.open(database_url, clock)) for _ in range(3)]
        return [one for results in threads.map(asyncio.run, map(run, stores)) for one in results]


def test_three_workers_whose_clocks_differ_share_the_chats_and_keep_each_in_order(shop, model, start_worker):
    model.reply = echo
    customers = [shop.customer() for _ in range(6)]
    with model.hold() as gate:
        for number in range(4):
            for customer in customers:
                customer.writes(f"point {number}")
        for ahead in (0, 1, -1):
            start_worker(ahead, concurrency=2)
        # Each has room for two turns, so all three are at work.
        gate.wait_arrived(6, timeout=40)
    shop.settle()
    turns = [(f"point {number}", f"About point {number}") for number in range(4)]
    for customer in customers:
        assert customer.received == [reply for _, reply in turns]
        assert [text for _, text in customer.transcript] == [text for turn in turns for text in turn]
    assert len(model.replies) == 24


def test_one_worker_polls_and_another_takes_over_when_it_dies(shop, model, monkeypatch):
    # On a busy machine a shorter lease lapses while its holder is alive, and two workers then poll.
    shorten_leases(monkeypatch, 6)
    ana = shop.customer()
    first = shop.spawn()
    assert ana.says("one") == "Reply 1."
    others = [shop.spawn(), shop.spawn()]
    shop.wait_until(lambda: all("Serving" in worker.log for worker in others))
    assert ana.says("two") == "Reply 2."
    shop.settle()

    def crossed():
        """Telegram ends a poll with an error when a second begins."""
        return any("polling with this token" in worker.log for worker in (first, *others))

    assert not crossed()
    first.kill()
    # On a busy machine a short lease can lapse, and the model is then asked twice.
    assert all(ana.says(text).startswith("Reply") for text in ("three", "four"))
    assert [text for role, text in ana.transcript if role == "customer"] == ["one", "two", "three", "four"]
    assert not crossed()


def test_a_worker_that_lost_its_claim_cannot_commit(shop, model, start_worker, monkeypatch):
    ana = shop.customer()
    with model.hold() as gate:
        slow = start_worker()
        ana.writes("my parcel")
        gate.wait_arrived(timeout=40)
        # The second has no model to wait for, and is so far ahead that every lease of the first has lapsed.
        monkeypatch.delenv("OPENAI_API_KEY")
        monkeypatch.delenv("OPENAI_BASE_URL")
        start_worker(ahead=LEASE_SECONDS * 3)
        [reply] = ana.waits_for(1)
    slow.stop()
    shop.settle()
    # The first did get its answer, and paid for it.
    with shop.store.reading() as tx:
        calls, _, _ = tx.usage.totals(tx.now - timedelta(hours=1))
    assert calls == 1
    assert ana.received == [reply]
    assert ana.transcript == [("customer", "my parcel"), ("agent", reply)]


def test_a_new_worker_overlaps_the_old_one_in_a_deploy(shop, model):
    model.reply = echo
    ana = shop.customer()
    with model.hold() as gate:
        old = shop.spawn()
        ana.writes("one")
        gate.wait_arrived(timeout=40)
        new = shop.spawn()
        shop.wait_until(lambda: "Serving" in new.log)
        ana.writes("two")
        old.terminate()
    assert old.wait() == 0
    ana.writes("three")
    shop.settle()
    assert ana.received == ["About one", "About two", "About three"]


def test_a_job_that_every_worker_runs_does_each_thing_once(store, database_url, clock):
    class Line(Notifier):
        def tell_staff(self, tx, chat, text):
            tx.outbox.add("staff", {"about": chat})

    chats = [f"chat {number}" for number in range(10)]
    with store.writing() as tx:
        for chat in chats:
            tx.promises.add(chat, "Call back", tx.now, by_staff=True)
    desk = Desk(Settings.load(), Recorder(), Line())
    on_three_workers(database_url, clock, partial(follow_up, desk), times=4)
    with store.reading() as tx:
        assert sorted(entry.payload["about"] for entry in tx.outbox.waiting("staff", 99)) == chats


def test_workers_share_one_allowance_for_sending(store, database_url):
    now = store.clock()
    waits = on_three_workers(
        database_url, lambda: now, lambda tx: tx.limits.reserve(Rate("all", 1, 3), 99), 10
    )
    assert sorted(waits) == [0, 0, *range(28)]


def test_workers_that_claim_at_once_never_share_a_chat(store, database_url):
    chats = [f"chat {number:02}" for number in range(30)]
    with store.writing() as tx:
        for number, chat in enumerate(chats * 2):
            tx.inbox.add(chat, {}, str(number))
    now = store.clock()
    taken = on_three_workers(database_url, lambda: now, lambda tx: tx.claims.take(Work.TURN, 2), 12)
    assert sorted(claim.chat for claims in taken for claim in claims) == chats
