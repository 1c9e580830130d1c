"""The queues, and the leases under which workers take them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from deskwren_storage.errors import ClaimLost
from deskwren_storage.repositories.queues.claims import LEASE_SECONDS, Work
from deskwren_storage.store import Store


def receive(store, *chats):
    with store.writing() as tx:
        for number, chat in enumerate(chats):
            tx.inbox.add(chat, {"number": number}, source=f"{chat}:{number}")


def take(store, work=Work.TURN, limit=10):
    with store.writing() as tx:
        return tx.claims.take(work, limit)


def chats(claims):
    return [claim.chat for claim in claims]


def test_each_chat_is_claimed_once_and_the_longest_wait_comes_first(store):
    receive(store, "zoe", "ana", "zoe", "ben")
    assert chats(take(store, limit=2)) == ["zoe", "ana"]
    assert chats(take(store)) == ["ben"]
    assert take(store) == []


def test_a_turn_does_not_hold_up_its_chats_sending(store):
    receive(store, "ana")
    with store.writing() as tx:
        tx.outbox.add("ana", {})
    assert chats(take(store)) == chats(take(store, Work.SEND)) == ["ana"]


def test_a_lapsed_lease_passes_on_and_its_first_holder_can_do_nothing(store, clock):
    receive(store, "ana")
    [slow] = take(store)
    clock.advance(seconds=LEASE_SECONDS + 1)
    [successor] = take(store)

    def finish(claim):
        with store.writing() as tx:
            tx.outbox.add("ana", {"by": claim.token})
            tx.claims.require(claim)

    with pytest.raises(ClaimLost):
        finish(slow)
    with store.writing() as tx:
        tx.claims.release([slow])
    finish(successor)
    with store.reading() as tx:
        assert [entry.payload for entry in tx.outbox.waiting("ana", 9)] == [{"by": successor.token}]


def test_a_lease_lasts_while_it_is_renewed_and_ends_when_released(store, clock):
    receive(store, "ana")
    held = take(store)
    for _ in range(3):
        clock.advance(seconds=LEASE_SECONDS / 2)
        assert take(store) == []
        with store.writing() as tx:
            tx.claims.renew(held)
    with store.writing() as tx:
        tx.claims.release(held)
    assert chats(take(store)) == ["ana"]


def test_racing_workers_never_share_a_chat(store, database_url):
    waiting = [f"chat {number:02}" for number in range(24)]
    receive(store, *waiting)
    now = store.clock()

    def work(_):
        with Store.open(database_url, lambda: now) as own:
            return [chat for claims in iter(lambda: take(own, limit=2), []) for chat in chats(claims)]

    with ThreadPoolExecutor(3) as workers:
        assert sorted(chat for taken in workers.map(work, range(3)) for chat in taken) == waiting


def test_later_entries_wait_behind_a_postponed_one(store, clock):
    receive(store, "ana", "ana", "ben")
    with store.writing() as tx:
        tx.inbox.postpone(tx.inbox.waiting("ana")[0], seconds=60)
    assert chats(take(store)) == ["ben"]
    clock.advance(seconds=61)
    assert "ana" in chats(take(store))


def test_an_update_is_known_as_a_repeat_even_after_it_is_settled(store):
    with store.writing() as tx:
        assert tx.inbox.add("ana", {"text": "a\0\ud83d"}, source="7")
        [entry] = tx.inbox.waiting("ana")
        assert entry.payload == {"text": "a\0\ud83d"}
        tx.inbox.settle([entry])
        assert not tx.inbox.add("ana", {}, source="7")
        assert tx.inbox.count_waiting() == 0


def test_erasing_a_chat_ends_the_turn_under_way(store):
    receive(store, "ana")
    [claim] = take(store)
    with store.writing() as tx:
        tx.chats.erase("ana")
    with pytest.raises(ClaimLost), store.writing() as tx:
        tx.claims.require(claim)
    assert take(store) == []
