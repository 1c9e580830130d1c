"""Messages that waited, ids that Telegram uses again, and private chats with topics."""

from datetime import timedelta

import pytest

from tests.desk.staff import Admins, hears


def test_a_message_that_waited_keeps_its_time(shop, store, clock):
    ana = shop.customer()
    ana.writes("My email is ana@example.org")
    clock.advance(hours=20)
    staff = Admins(shop).open()
    shop.settle()
    with store.reading() as tx:
        asked, answered = tx.messages.oldest_first(ana.chat)
    assert abs(answered.at - asked.at - timedelta(hours=20)) < timedelta(minutes=1)
    assert "ana@example.org" in ana.received[0]

    bo = shop.customer()
    hears(shop, bo, "/human")
    hears(shop, bo, "Anybody?", date=int(clock().timestamp()) - 7200)
    assert "Sent 2 h ago:\nCustomer: Anybody?" in staff.notices(bo)


def test_starts_that_waited_get_one_greeting(shop):
    ana = shop.customer()
    for _ in range(5):
        ana.writes("/start")
    shop.open().settle()
    assert len(ana.received) == 1
    assert hears(shop, ana, "/start")


@pytest.mark.parametrize("token", ["123456:a-new-token", "654321:another-bot"])
def test_ids_that_come_again_after_a_token_change_are_news(shop, telegram, model, ana, token):
    hears(shop, ana, "First")
    telegram.token = token
    shop.restart(telegram_bot_token=token)
    telegram.restart_update_ids(1000)
    telegram.restart_message_ids()
    second = ana.writes("Second")
    assert ana.waits_for(2)[1] == "Reply 2."
    telegram.edit(second, "Second, edited")
    shop.settle()
    assert [text for role, text in ana.transcript if role == "customer"] == ["First", "Second, edited"]


def test_a_reply_to_a_new_bots_post_does_not_reach_an_old_posts_customer(shop, telegram, ana, owner):
    hears(shop, ana, "/human")
    old_card = owner.last
    telegram.token = "654321:another-bot"
    shop.restart(telegram_bot_token=telegram.token)
    hears(shop, owner, "Only trying", reply_to_message=old_card | {"text": "Hello!"})
    assert len(ana.received) == 1


def test_everything_goes_to_the_topic_that_the_customer_wrote_in(shop, telegram, model, ana, owner):
    topic = telegram.private_topic(ana.id)
    thread = topic["message_thread_id"]
    with model.hold():
        ana.writes("Hello", **topic)
        shop.wait_until(lambda: telegram.calls("sendChatAction"))
    assert telegram.calls("sendChatAction")[0]["message_thread_id"] == thread
    for command in ("/export", "/human"):
        hears(shop, ana, command, **topic)
    card = owner.last
    hears(shop, owner, "I am here", reply_to_message=card)
    assert len(telegram.messages(ana.id, thread)) == len(telegram.messages(ana.id)) == 4

    telegram.delete_private_topic(ana.id, thread)
    hears(shop, owner, "Still here", reply_to_message=card)
    assert [message["text"] for message in telegram.messages(ana.id, None)] == ["Still here"]


def test_edits_count_against_the_hourly_limit(shop, telegram, owner):
    ana = shop.open(admins=owner.chat, chat_messages_per_hour=3).customer()
    hears(shop, ana, "/human")
    message = ana.writes("Hello")
    for number in range(5):
        telegram.edit(message, f"Hello {number}")
    shop.settle()
    assert "".join(owner.received).count("edited a message") == 2
    assert sum("many messages" in text for text in ana.received) == 1
    assert ana.transcript[0] == ("customer", "Hello 4")
