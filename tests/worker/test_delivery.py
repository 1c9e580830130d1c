"""Order, concurrency and durability."""

from deskwren import Memory
from deskwren_storage.repositories.queues.claims import Work


def echo(call):
    return f"About {call.dialogue[-1][1]}"


def test_chats_run_side_by_side_and_each_in_order(shop, model):
    model.reply = echo
    customers = [shop.customer() for _ in range(5)]
    with model.hold() as gate:
        for number in range(4):
            for customer in customers:
                customer.writes(f"point {number}")
        shop.open()
        gate.wait_arrived(5)
        assert len(model.replies) == 5
    for customer in customers:
        assert customer.waits_for(4) == [f"About point {number}" for number in range(4)]
        assert [role for role, _ in customer.transcript] == ["customer", "agent"] * 4


def test_a_sigkill_during_the_model_call_loses_nothing_and_stores_nothing_twice(shop, model):
    model.reply = echo
    ana = shop.customer()
    with model.hold() as gate:
        worker = shop.spawn()
        ana.writes("my parcel")
        gate.wait_arrived()
        shop.wait_until(lambda: not shop.telegram.unconfirmed)
        worker.kill()
    shop.clock.advance(seconds=11)
    shop.open()
    assert ana.waits_for(1) == ["About my parcel"]
    assert ana.transcript == [("customer", "my parcel"), ("agent", "About my parcel")]


def test_sigterm_finishes_the_turn_in_flight(shop, model):
    ana = shop.customer()
    with model.hold() as gate:
        worker = shop.spawn()
        ana.writes("my parcel")
        gate.wait_arrived()
        worker.terminate()
        worker.terminate()
    assert worker.wait() == 0
    assert ana.received == ["Reply 1."]


def test_sigterm_releases_a_turn_that_does_not_finish(shop, model, monkeypatch):
    monkeypatch.setattr("deskwren.worker.worker.TURN_GRACE_SECONDS", 0.2)
    # With so long a lease, only a released claim is free.
    monkeypatch.setattr("deskwren_storage.repositories.queues.claims.LEASE_SECONDS", 600)
    model.reply = echo
    ana = shop.customer()
    with model.hold() as gate:
        worker = shop.spawn()
        ana.writes("my parcel")
        gate.wait_arrived()
        worker.terminate()
        assert worker.wait() == 0
    with shop.store.writing() as tx:
        claims = tx.claims.take(Work.TURN, 1)
        assert [claim.chat for claim in claims] == [ana.chat]
        tx.claims.release(claims)
    shop.open()
    assert ana.waits_for(1) == ["About my parcel"]


def test_sigterm_ends_the_worker_though_the_database_is_locked(shop, model, monkeypatch):
    monkeypatch.setattr("deskwren.worker.worker.STOP_SECONDS", 1)
    model.reply = echo
    ana = shop.customer()
    with model.hold() as gate:
        worker = shop.spawn()
        ana.writes("my parcel")
        gate.wait_arrived()
        with shop.store.writing():
            worker.terminate()
            assert worker.wait() == 0
    assert "Stopped without waiting any longer" in worker.log
    shop.clock.advance(seconds=11)
    shop.open()
    assert ana.waits_for(1) == ["About my parcel"]


def test_a_failed_send_is_retried_in_order_while_other_chats_go_on(shop, model):
    model.reply = echo
    ana, bo = shop.open().customer(), shop.customer()
    shop.telegram.fail("sendMessage", 502, "Bad Gateway", chat_id=ana.id, times=None)
    ana.writes("one")
    shop.wait_until(lambda: shop.telegram.attempts("sendMessage"))
    ana.writes("two")
    assert bo.says("three") == "About three"
    shop.restart()
    shop.telegram.heal()
    assert ana.waits_for(2) == ["About one", "About two"]


def test_a_chat_that_blocked_the_bot_holds_up_nothing(shop, model):
    ana = shop.open().customer()
    shop.telegram.fail("sendMessage", 403, "Forbidden: bot was blocked by the user")
    ana.writes("one")
    shop.settle()
    assert ana.says("two") == "Reply 2."


def test_an_update_that_telegram_repeats_is_answered_once(shop, model):
    ana = shop.customer()
    shop.telegram.restart_update_ids(70)
    message = ana.writes("one")
    shop.open().settle()
    shop.telegram.restart_update_ids(70)
    shop.telegram.push({"message": message})
    shop.restart().settle()
    assert ana.received == ["Reply 1."]


def test_an_unreadable_update_blocks_no_one(shop, model):
    ana = shop.open().customer()
    shop.telegram.push({"message": {"chat": {"id": ana.id, "type": "private"}}})
    shop.telegram.push({"message": {"text": "no chat at all"}})
    ana.writes("hello")
    apology, reply = ana.waits_for(2)
    assert "Your message has been kept" in apology
    assert reply == "Reply 1."


def test_a_reply_over_telegrams_limit_arrives_whole(shop, model):
    model.reply = " ".join(f"Sentence {number} 😀." for number in range(600))
    ana = shop.open().customer()
    ana.writes("Tell me everything")
    shop.settle()
    assert len(ana.received) == 3
    assert " ".join(text.strip() for text in ana.received) == model.reply


def test_a_turn_under_way_does_not_bring_back_a_cleared_chat(shop, model):
    ana = shop.open().customer()
    with model.hold() as gate, Memory.open(chat=ana.chat) as memory:
        ana.writes("I'm Ana Ruiz")
        gate.wait_arrived()
        memory.clear()
    shop.restart()
    assert ana.transcript == []
    assert ana.received == []
