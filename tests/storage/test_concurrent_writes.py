"""Writes that overlap on PostgreSQL end as if they had run one after another."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import psycopg
import pytest

from deskwren_storage.errors import ClaimLost
from deskwren_storage.records import Message, Role
from deskwren_storage.repositories.desk.cases import Reason
from deskwren_storage.repositories.memory.chats import STAFF_SIDE
from deskwren_storage.repositories.queues.claims import LEASE_SECONDS, Work
from deskwren_storage.repositories.queues.limits import Rate
from deskwren_storage.repositories.state import SHOP

PATIENCE = 30


@pytest.fixture
def database_url(postgres_url):
    return postgres_url


def write(store, work):
    return asyncio.run(store.write(work))


@contextmanager
def under_way(store, begin, end=lambda tx, begun: begun):
    """Keep a write open between its two halves for as long as the block lasts. Gives its future."""
    has_begun, may_end = threading.Event(), threading.Event()

    def work(tx):
        begun = begin(tx)
        has_begun.set()
        assert may_end.wait(PATIENCE)
        return end(tx, begun)

    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(write, store, work)
        try:
            assert has_begun.wait(PATIENCE)
            yield outcome
        finally:
            may_end.set()
        outcome.result()


@pytest.fixture
def race(store, database_url):
    """Start `second` between the halves of another write, and give both results."""
    waiting = (
        "SELECT 1 FROM pg_locks WHERE NOT granted AND pid IN (SELECT pid FROM pg_locks"
        " WHERE locktype = 'advisory' AND classid = hashtext(current_schema())::oid)"
    )

    def run(begin, end, second):
        with ThreadPoolExecutor(1) as thread, psycopg.connect(database_url, autocommit=True) as watcher:
            with under_way(store, begin, end) as first:
                outcome = thread.submit(write, store, second)
                while not (outcome.done() or watcher.execute(waiting).fetchone()):
                    pass
            return first.result(), outcome.result()

    return run


def claimed(store, chat="ana"):
    write(store, lambda tx: tx.inbox.add(chat, {}, "1"))
    [claim] = write(store, lambda tx: tx.claims.take(Work.TURN, 1))
    return claim


def say(tx, chat="ana"):
    tx.chats.ensure(chat)
    tx.messages.add(chat, Message(Role.AGENT, "Hello"))


def test_one_chats_write_does_not_wait_for_anothers(store):
    def turn(tx, chat):
        tx.state.get(SHOP, "paused")
        tx.state.unset(SHOP, "outage")
        say(tx, chat)

    with under_way(store, lambda tx: turn(tx, "ana")):
        write(store, lambda tx: turn(tx, "ben"))
        with store.reading() as tx:
            assert tx.chats.ids() == ["ben"]


def test_staff_who_take_over_during_a_turns_commit_see_its_reply(store, race):
    staff = claimed(store, STAFF_SIDE + "ana")

    def take_over(tx):
        tx.claims.require(staff)
        tx.cases.open("ana", Reason.TAKEN)
        return tx.messages.count("ana")

    assert race(lambda tx: tx.cases.current("ana"), lambda tx, _: say(tx), take_over)[1] == 1


def test_an_erasure_takes_what_was_being_committed(store, race):
    race(say, lambda tx, _: say(tx), lambda tx: tx.chats.erase("ana"))
    with store.reading() as tx:
        assert (tx.chats.ids(), tx.messages.count("ana")) == ([], 0)


def test_a_turn_that_commits_during_an_erasure_has_lost_its_claim(store, race):
    claim = claimed(store)
    with pytest.raises(ClaimLost):
        race(lambda tx: tx.chats.erase("ana"), lambda *_: None, lambda tx: tx.claims.require(claim))


def test_resuming_sees_the_case_that_a_turn_was_opening_for_the_pause(store, race):
    write(store, lambda tx: tx.state.set(SHOP, "paused", "yes"))
    _, cases = race(
        lambda tx: tx.state.get(SHOP, "paused"),
        lambda tx, paused: paused and tx.cases.open("ana", Reason.PAUSED),
        lambda tx: tx.state.unset(SHOP, "paused") and tx.cases.all_open(),
    )
    assert [case.chat for case in cases] == ["ana"]


def test_a_due_promise_is_found_by_one_of_two_jobs(store, race):
    write(store, lambda tx: tx.promises.add("ana", "Call", tx.now - timedelta(hours=1), by_staff=True))

    def due(tx):
        return tx.promises.newly_due(9)

    assert race(due, lambda tx, found: tx.promises.mark_raised(*found), due)[1] == []


def test_a_job_does_not_act_on_a_case_that_staff_are_changing(store, race):
    case = write(store, lambda tx: tx.cases.open("ana", Reason.ASKED))
    _, found = race(
        lambda tx: tx.cases.current("ana"),
        lambda tx, _: tx.cases.save(replace(case, idle_at=tx.now + timedelta(days=1))),
        lambda tx: tx.cases.needing_attention(9),
    )
    assert found == []


def test_a_link_is_used_once(store, race):
    callback = write(store, lambda tx: tx.callbacks.make("link", "ana", {}, 60))

    def get(tx):
        return tx.callbacks.get(callback.token)

    assert race(get, lambda tx, found: tx.callbacks.withdraw(found), get)[1] is None


def test_two_sends_do_not_get_the_same_allowance(race):

    def reserve(tx):
        return tx.limits.reserve(Rate("all", 3600, 1), 0)

    first, second = race(reserve, lambda _, wait: wait, reserve)
    assert (first, round(second / 3600)) == (0, 1)


def test_order_tries_are_counted_with_those_being_made(race):
    _, tries = race(
        lambda tx: tx.order_checks.tries("ana"),
        lambda tx, _: tx.order_checks.add_tries("ana", ["pair"], certain=True),
        lambda tx: tx.order_checks.tries("ana"),
    )
    assert len(tries) == 1


def test_a_second_pollers_update_never_shows_before_the_firsts(race):
    def second_poller(tx):
        tx.inbox.add("ana", {"number": 2}, "2")
        return [entry.payload["number"] for entry in tx.inbox.waiting("ana", 9)]

    assert race(lambda tx: tx.inbox.add("ana", {"number": 1}, "1"), lambda *_: None, second_poller)[1] == [
        1,
        2,
    ]


def test_claiming_passes_over_a_chat_that_another_worker_is_claiming(store):
    write(store, lambda tx: [tx.inbox.add(one[:3], {}, one) for one in ("ana 1", "ana 2", "ben 1")])
    with under_way(store, lambda tx: tx.claims.take(Work.TURN, 1)):
        assert [claim.chat for claim in write(store, lambda tx: tx.claims.take(Work.TURN, 9))] == ["ben"]


def test_a_lapsed_claim_is_not_taken_while_its_holder_commits(store, clock):
    claim = claimed(store)
    clock.advance(seconds=LEASE_SECONDS + 1)
    with under_way(store, lambda tx: tx.claims.require(claim)):
        assert write(store, lambda tx: tx.claims.take(Work.TURN, 1)) == []
    assert len(write(store, lambda tx: tx.claims.take(Work.TURN, 1))) == 1
    with pytest.raises(ClaimLost):
        write(store, lambda tx: tx.claims.require(claim))


def test_writes_that_deadlock_both_commit_once(store, race):
    race(say, lambda tx, _: say(tx, "ben"), lambda tx: (say(tx, "ben"), say(tx)))
    with store.reading() as tx:
        assert (tx.messages.count("ana"), tx.messages.count("ben")) == (2, 2)


def in_one_group(store, *works):
    """Queue the writes while all threads are held, and free one. Gives each write's result or error."""
    held, first_freed, rest_freed = threading.Semaphore(0), threading.Event(), threading.Event()

    async def run():
        holders = []
        for freed in (first_freed, rest_freed, rest_freed, rest_freed):
            hold = store.write(lambda tx, freed=freed: (held.release(), freed.wait(PATIENCE)))
            holders.append(asyncio.create_task(hold))
            assert await asyncio.to_thread(held.acquire, timeout=PATIENCE)
        outcomes = asyncio.gather(*map(store.write, works), return_exceptions=True)
        await asyncio.sleep(0)
        first_freed.set()
        try:
            return await outcomes
        finally:
            rest_freed.set()
            await asyncio.gather(*holders)

    return asyncio.run(run())


def test_writes_that_queue_share_a_transaction(store):
    ids = in_one_group(store, *[lambda tx: tx._sql.value("SELECT txid_current()")] * 3)
    assert len(set(ids)) == 1
    assert isinstance(ids[0], int)


def test_a_write_that_fails_in_a_group_undoes_only_itself(store):
    def fail(tx):
        say(tx, "ben")
        raise ClaimLost("ben")

    outcomes = in_one_group(store, say, fail, lambda tx: say(tx, "cy"))
    assert [type(one) for one in outcomes] == [type(None), ClaimLost, type(None)]
    with store.reading() as tx:
        assert [tx.messages.count(chat) for chat in ("ana", "ben", "cy")] == [1, 0, 1]


def test_a_write_that_needs_the_exclusive_lock_in_a_group_gets_it_and_all_commit_once(store):
    may_go_on = threading.Event()

    async def run():
        first = store.write(lambda tx: (say(tx), may_go_on.wait(PATIENCE)))
        others = [store.write(lambda tx, n=n: (say(tx, f"c{n}"), may_go_on.wait(PATIENCE))) for n in range(6)]
        writes = asyncio.gather(first, *others, store.write(lambda tx: tx.state.set(SHOP, "paused", "yes")))
        await asyncio.sleep(0)
        may_go_on.set()
        return await writes

    assert asyncio.run(run())[-1] is True
    with store.reading() as tx:
        assert [tx.messages.count(chat) for chat in tx.chats.ids()] == [1] * 7
