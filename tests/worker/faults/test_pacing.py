"""Keeping under Telegram's limits on sending."""

import asyncio
from datetime import UTC, datetime, timedelta

import pytest

from deskwren.channels.telegram.outbound.pacing import wait_to_send
from deskwren.errors import TryLater
from deskwren_storage.store import Store
from tests.doubles.flood import Flood


def test_a_busy_chat_is_paced_in_order_and_holds_up_no_other(shop):
    shop.telegram.enforce_flood_limits = True
    ana, bo = shop.customer(), shop.customer()
    with shop.store.writing() as tx:
        for number in range(8):
            tx.outbox.add(ana.chat, {"op": "text", "text": str(number)})
        tx.outbox.add(bo.chat, {"op": "text", "text": "Yours."})
    shop.open(pacing=True)
    assert ana.waits_for(8) == list("01234567")
    assert shop.telegram.sent_at(bo.id)[0] < shop.telegram.sent_at(ana.id)[-1]
    assert len(shop.telegram.attempts("sendMessage")) == 9


@pytest.mark.parametrize(
    ("chats", "within_seconds"),
    [([7] * 40, 45), ([-100] * 40, 160), (range(1, 121), 5)],
    ids=["one chat", "one group", "many chats"],
)
def test_sends_stay_within_each_limit_and_near_it(database_url, monkeypatch, chats, within_seconds):
    elapsed, flood = 0, Flood()

    async def pass_time(seconds):
        nonlocal elapsed
        elapsed += seconds

    async def send(store, chat):
        while True:
            try:
                return await wait_to_send(store, chat)
            except TryLater as later:
                await pass_time(later.seconds)

    async def send_all(store):
        for chat in chats:
            await send(store, chat)
            assert flood.seconds_to_wait(chat, elapsed) < 0.001
            flood.record(chat, elapsed)

    monkeypatch.setattr("deskwren.channels.telegram.outbound.pacing.asyncio.sleep", pass_time)
    with Store.open(
        database_url, lambda: datetime(2026, 3, 2, tzinfo=UTC) + timedelta(seconds=elapsed)
    ) as store:
        asyncio.run(send_all(store))
    assert elapsed < within_seconds
