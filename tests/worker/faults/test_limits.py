"""The hourly limit of a chat, and the daily budget of the shop."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from tests.harness import AUTOMATIC

TOLD = "You have sent many messages"


def test_a_customer_over_the_limit_is_told_once_and_every_message_is_kept(shop, model):
    ana = shop.open(chat_messages_per_hour=2).customer()
    texts = ["one", "two", "three", "four", "My order is 1042"]
    for text in texts:
        ana.writes(text)
    shop.settle()
    assert [text[: len(TOLD)] for text in ana.received] == ["Reply 1.", "Reply 2.", TOLD]
    assert [text for role, text in ana.transcript if role == "customer"] == texts
    assert ana.facts == {"1042"}
    assert shop.customer().says("hello") == "Reply 3."
    shop.settle()
    shop.clock.advance(minutes=61)
    assert ana.says("six") == "Reply 4."


def test_the_limit_survives_a_restart_and_forget(shop, model):
    ana = shop.open(chat_messages_per_hour=1).customer()
    ana.says("one")
    ana.says("/forget")
    ana.presses("Erase")
    shop.restart()
    assert ana.says("two").startswith(TOLD)
    assert len(model.calls) == 1


def test_zero_turns_the_limit_off(shop, model):
    ana = shop.open(chat_messages_per_hour=0).customer()
    with shop.store.writing() as tx:
        tx.limits.count_messages(ana.chat, 10_000)
    assert ana.says("one") == "Reply 1."


def test_voice_over_the_limit_is_not_paid_for(shop, model):
    ana = shop.open(chat_messages_per_hour=1).customer()
    ana.says("one")
    assert ana.says(None, voice=shop.telegram.file(b"OggS")).startswith(TOLD)
    assert model.transcriptions == []


def test_a_flooding_chat_does_not_delay_another(shop, model):
    ana, bo = shop.customer(), shop.customer()
    for number in range(60):
        ana.writes(f"flood {number}")
    bo.writes("a quiet question")
    shop.open()
    bo.waits_for(1)
    assert any("a quiet question" in call.text for call in model.replies[:10])


def test_past_the_budget_there_is_no_model_until_the_shops_midnight(shop, model, admin):
    now = shop.clock().astimezone(ZoneInfo("Asia/Tokyo"))
    shop.clock.advance(seconds=(now.replace(hour=8, minute=0) + timedelta(days=1) - now).total_seconds())
    ana = shop.open(daily_tokens=10, timezone="Asia/Tokyo").customer()
    assert ana.says("My order is 1042") == "Reply 1."
    for hours in (0, 15):
        shop.clock.advance(hours=hours)
        reply = ana.says("What was my order number?")
        assert "1042" in reply
        assert AUTOMATIC in reply
        shop.settle()
    [alert] = admin.received
    assert "budget of 10 tokens is spent" in alert
    shop.clock.advance(hours=1)
    assert ana.says("Good morning") == "Reply 2."


def test_past_the_budget_neither_summaries_nor_voice_are_paid_for(shop, model):
    ana = shop.open(daily_tokens=10, strategy="summary").customer()
    ana.says("My order is 1042")
    assert "could not listen" in ana.says(None, voice=shop.telegram.file(b"OggS"))
    shop.restart()
    assert (len(model.calls), model.transcriptions) == (1, [])
