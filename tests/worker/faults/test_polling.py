"""Trouble in getting updates, and which worker gets them."""

import asyncio
import time

from deskwren.worker.leadership import POLL_LEASE_SECONDS, while_leading
from deskwren_storage.repositories.queues.claims import new_poll_claim
from tests.doubles import ProxyDouble
from tests.doubles.updates import RIVAL


def test_a_second_worker_on_the_same_database_loses_and_doubles_nothing(shop, echo, logged):
    shop.open().open()
    customers = [shop.customer() for _ in range(6)]
    for word in ("one", "two", "three"):
        for customer in customers:
            customer.writes(word)
    shop.settle()
    for customer in customers:
        assert customer.received == ["About one", "About two", "About three"]
        assert len(customer.transcript) == 6
    assert logged("Another program") == []


def test_a_rival_poller_is_named_once_with_the_remedy(shop, logged):
    shop.telegram.fail("getUpdates", 409, RIVAL, times=4)
    assert shop.open().customer().says("/start").startswith("Hello")
    [line] = logged("Another program is polling")
    assert "stop it" in line


def test_a_webhook_is_named_once_with_the_remedy_and_its_messages_wait(shop, logged):
    shop.telegram.webhook = "https://shop.example/hook"
    ana = shop.open().customer()
    ana.writes("/start")
    shop.wait_until(lambda: len(shop.telegram.attempts("getUpdates")) > 3)
    [line] = logged("webhook")
    assert "deleteWebhook" in line
    shop.telegram.webhook = None
    assert ana.waits_for(1)[0].startswith("Hello")


def test_a_poll_that_hangs_times_out_and_is_made_again(shop, monkeypatch):
    monkeypatch.setattr("deskwren.channels.telegram.inbound.poll.POLL_SECONDS", 1)
    monkeypatch.setattr("deskwren.channels.telegram.inbound.poll._SLACK_SECONDS", 0.2)
    with shop.telegram.hold("getUpdates") as gate:
        ana = shop.open().customer()
        gate.wait_arrived()
        gate.matches = lambda call: False
        assert ana.says("/start").startswith("Hello")


def test_a_poll_that_is_told_to_wait_does_so(shop, logged):
    shop.telegram.fail("getUpdates", 429, "Too Many Requests: retry after 1", parameters={"retry_after": 1})
    began = time.monotonic()
    shop.open().customer().says("/start")
    assert time.monotonic() - began >= 1
    assert logged("slow down")
    assert logged("cannot be reached") == []


def test_update_ids_that_start_again_lower_are_still_news(shop, echo):
    ana = shop.open().customer()
    ana.says("one")
    shop.settle()
    shop.telegram.restart_update_ids(5)
    assert ana.says("two") == "About two"


def test_polling_sending_and_downloads_all_use_the_proxy(shop, echo):
    with ProxyDouble() as proxy:
        ana = shop.open(telegram_proxy=proxy.url).customer()
        assert "Where is my order?" in ana.says(None, voice=shop.telegram.file(b"OggS"))
    for path in ("/getMe", "/getUpdates", "/getFile", "/file/bot", "/sendMessage"):
        assert any(path in url for url in proxy.passed), path


def test_the_environments_proxy_carries_calls_to_telegram_and_to_the_model(shop, echo, monkeypatch):
    with ProxyDouble() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert shop.open().customer().says("one") == "About one"
    for path in ("/getUpdates", "/chat/completions", "/sendMessage"):
        assert any(path in url for url in proxy.passed), path


def test_a_dead_pollers_lease_is_taken_over_when_it_runs_out(shop):
    with shop.store.writing() as tx:
        assert tx.claims.hold(new_poll_claim(), 3600)
    ana = shop.open().customer()
    ana.writes("/start")
    shop.wait_until(lambda: shop.telegram.calls("setMyCommands"))
    assert shop.telegram.attempts("getUpdates") == []
    shop.clock.advance(hours=1)
    assert ana.waits_for(1)[0].startswith("Hello")


def test_a_worker_that_stops_gives_up_the_lease_at_once(store):
    async def work():
        return

    asyncio.run(while_leading(store, work))
    with store.writing() as tx:
        assert tx.claims.hold(new_poll_claim(), 1)


def test_a_poller_that_has_lost_its_lease_stops_polling(store, clock):
    async def scene():
        stopped = asyncio.Event()

        async def work():
            try:
                clock.advance(seconds=POLL_LEASE_SECONDS + 1)
                with store.writing() as tx:
                    assert tx.claims.hold(new_poll_claim(), 3600)
                await asyncio.Event().wait()
            finally:
                stopped.set()

        leading = asyncio.create_task(while_leading(store, work))
        await asyncio.wait_for(stopped.wait(), 20)
        assert not leading.done()
        leading.cancel()

    asyncio.run(scene())
