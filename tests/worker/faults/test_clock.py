"""A wall clock that is set back, or set forward and then back again."""

import asyncio
import time
from datetime import datetime

import pytest

from deskwren.worker.jobs import ClockSteps, Job, running_jobs
from deskwren_storage.repositories.queues.claims import Work, new_poll_claim
from deskwren_storage.repositories.queues.limits import Rate
from deskwren_storage.store import Store
from tests.harness.workers import shorten_leases


@pytest.mark.parametrize("steps", [[-3600], [3600, -3600], [-50], [-400 * 86400]])
def test_replies_go_on_with_default_pacing(shop, echo, steps):
    ana = shop.open(pacing=True, burst_seconds=0.05).customer()
    assert ana.says("before") == "About before"
    for seconds in steps:
        shop.clock.step(seconds=seconds)
        assert ana.says(f"after {seconds}") == f"About after {seconds}"
    assert [role for role, _ in ana.transcript] == ["customer", "agent"] * (1 + len(steps))


def test_a_burst_and_a_retry_that_were_waiting_go_on(shop, echo, logged):
    ana, bo = shop.open(pacing=True, burst_seconds=0.5).customer(), shop.customer()
    shop.telegram.fail("sendMessage", 502, "Bad Gateway")
    ana.writes("one")
    shop.wait_until(lambda: shop.telegram.attempts("sendMessage"))
    bo.writes("two")
    shop.wait_until(lambda: not shop.telegram.unconfirmed)
    shop.clock.step(hours=-1)
    assert (ana.waits_for(1), bo.waits_for(1)) == (["About one"], ["About two"])
    assert logged("The clock has gone back")


def test_a_worker_takes_over_from_one_that_died_before_the_step(shop, echo, monkeypatch):
    shorten_leases(monkeypatch, 0.5)
    ana = shop.customer()
    with shop.store.writing() as tx:
        tx.outbox.add(ana.chat, {"op": "text", "text": "Left behind."})
        assert tx.claims.take(Work.SEND, 1)
        assert tx.claims.hold(new_poll_claim(), 4)
    shop.clock.step(hours=-1)
    ana.writes("one")
    shop.open()
    assert ana.waits_for(2) == ["Left behind.", "About one"]


def test_a_lease_from_a_clock_that_is_ahead_stands_while_it_is_renewed(
    store, database_url, clock, monkeypatch
):
    shorten_leases(monkeypatch, 0)
    claim, steps = new_poll_claim(), ClockSteps(store)
    clock.step(hours=-1)

    def is_free():
        asyncio.run(steps.correct())
        with store.writing() as tx:
            return tx.claims.hold(new_poll_claim(), 1)

    with Store.open(database_url) as ahead:
        for _ in range(3):
            with ahead.writing() as tx:
                assert tx.claims.hold(claim, 4)
            assert not is_free()
    assert is_free()


def test_a_wait_that_telegram_asked_for_keeps_its_length(store, clock):
    with store.writing() as tx:
        tx.outbox.add("ana", {})
    clock.advance(minutes=30)
    with store.writing() as tx:
        tx.outbox.postpone(tx.outbox.waiting("ana")[0], 600, failed=False)
    clock.step(minutes=-20)
    asyncio.run(ClockSteps(store).correct())
    with store.reading() as tx:
        assert 570 < tx.claims.seconds_to_next(Work.SEND) <= 600


def test_pacing_still_holds_after_the_step(store, clock):
    rate = Rate("ana", 60, 3)
    with store.writing() as tx:
        tx.limits.reserve(rate, 0)
    clock.step(hours=-1)
    with store.writing() as tx:
        assert [tx.limits.reserve(rate, 0) for _ in range(2)] == [0, 60]


def test_messages_counted_in_the_future_are_not_held_against_a_chat(store, clock):
    with store.writing() as tx:
        tx.limits.count_messages("ana", 100)
    clock.step(hours=-1)
    with store.writing() as tx:
        tx.limits.count_messages("ana", 1)
        assert tx.limits.messages_in_last_hour("ana") == 1


@pytest.mark.parametrize("hours", [-1, 24 * 365])
def test_jobs_go_on(store, clock, monkeypatch, hours):
    class Stepped(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock().astimezone(tz)

    for module in ("apscheduler.schedulers.base", "deskwren.worker.jobs"):
        monkeypatch.setattr(f"{module}.datetime", Stepped)

    async def scene():
        runs = asyncio.Queue()
        async with running_jobs(store, [], [Job(lambda: runs.put(time.monotonic()), 0.05)]):
            await runs.get()
            clock.step(hours=hours)
            return [await runs.get() for _ in range(4)]

    assert len(set(asyncio.run(asyncio.wait_for(scene(), 20)))) == 4
