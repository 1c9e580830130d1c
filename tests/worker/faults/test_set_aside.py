"""Updates that cannot be read, and turns and sends that keep failing."""

import pytest

from deskwren.channels.telegram.outbound.api import BotApi
from deskwren.channels.telegram.outbound.notifier import TelegramNotifier
from deskwren.turn.drafter import Drafter


@pytest.fixture
def poison(monkeypatch):
    """A turn fails while its message has one of these words."""
    words, draft = ["hemlock"], Drafter.draft

    async def failing(self, context, *arguments):
        if any(word in context.burst.text for word in words):
            raise RuntimeError(context.burst.text)
        return await draft(self, context, *arguments)

    monkeypatch.setattr(Drafter, "draft", failing)
    return words


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("deskwren.worker.steps.LONGEST_RETRY_SECONDS", 0.01)


def test_a_turn_that_keeps_failing_is_set_aside_with_an_alert_and_blocks_no_one(
    shop, echo, admin, poison, caplog
):
    ana, bo = shop.open().customer(), shop.customer()
    ana.writes("hemlock tea")
    ana.writes("green tea")
    assert bo.says("coffee") == "About coffee"
    shop.settle()
    assert "Your message has been kept" in ana.received[0]
    assert ana.received[1].endswith("green tea")
    [alert] = admin.received
    assert f"chat {ana.chat}" in alert
    assert "/retry" in alert
    assert "set aside" in caplog.text
    assert "hemlock" not in alert + caplog.text


def test_an_admin_retries_what_was_set_aside_and_it_is_stored_once(shop, model, admin, poison):
    ana = shop.open().customer()
    ana.says("hemlock tea")
    shop.settle()
    poison.clear()
    assert ana.says("/retry") == "Only the shop's admins can use that command."
    assert admin.says("/retry") == "Entries queued again: 1"
    assert ana.waits_for(3)[2] == "Reply 1."
    assert ana.transcript == [("customer", "hemlock tea"), ("agent", "Reply 1.")]
    assert admin.says("/retry") == "Entries queued again: 0"


def test_the_command_line_lists_and_retries_what_was_set_aside(shop, model, poison, cli):
    ana = shop.open().customer()
    ana.says("hemlock tea")
    poison.clear()
    assert cli("retry", "--list").out.split("\t")[:3] == ["inbox", "1", ana.chat]
    assert cli("retry").out == "Entries queued again: 1.\n"
    assert ana.waits_for(2)[1] == "Reply 1."
    assert cli("retry", "--list").out == ""


def test_one_bad_message_takes_no_other_of_its_burst_with_it(shop, model, poison):
    ana = shop.customer()
    for text in ("green tea", "hemlock tea", "black tea"):
        ana.writes(text)
    shop.open(burst_seconds=0.01).settle()
    assert ["has been kept" in text for text in ana.received] == [False, True, False]


@pytest.mark.parametrize(
    "message",
    [
        {"text": "no chat at all"},
        "not an object",
        {"chat": {"id": 7, "type": "private"}, "text": "no message id"},
        {"chat": {"id": 7, "type": "private"}, "message_id": 1, "text": ["a", "list"]},
    ],
)
def test_an_unreadable_update_is_set_aside_with_an_alert_and_blocks_no_one(shop, echo, admin, message):
    shop.telegram.push({"message": message})
    assert shop.open().customer().says("hello") == "About hello"
    shop.settle()
    [alert] = admin.received
    assert "was set aside" in alert
    assert admin.says("/retry") == "Entries queued again: 1"
    assert "was set aside" in admin.waits_for(3)[2]


@pytest.fixture
def unsendable(monkeypatch):
    """Sending raises while the text has one of these words."""
    words, post = ["hemlock"], BotApi.post

    async def failing(self, chat_id, message):
        if any(word in message.text for word in words):
            raise KeyError(message.text)
        return await post(self, chat_id, message)

    monkeypatch.setattr(BotApi, "post", failing)
    return words


def dead_letter(shop, queue):
    with shop.store.reading() as tx:
        return [chat for _, chat, _ in getattr(tx, queue).dead_letters()]


def test_a_bug_in_sending_sets_the_reply_aside_with_an_alert(shop, echo, admin, unsendable, caplog):
    ana = shop.open().customer()
    ana.writes("hemlock tea")
    assert ana.says("green tea") == "About green tea"
    [alert] = admin.waits_for(1)
    assert f"chat {ana.chat}" in alert
    assert "KeyError" in caplog.text
    assert "hemlock" not in alert + caplog.text
    unsendable.clear()
    assert admin.says("/retry") == "Entries queued again: 1"
    assert ana.waits_for(2)[1] == "About hemlock tea"


def test_an_alert_that_cannot_be_sent_causes_no_other(shop, echo, admin, unsendable):
    unsendable.append("/retry")
    ana = shop.open().customer()
    ana.writes("hemlock tea")
    shop.settle()
    assert dead_letter(shop, "outbox") == [ana.chat, "@staff/"]


@pytest.mark.parametrize(("fault", "queue"), [("poison", "inbox"), ("unsendable", "outbox")])
def test_an_entry_is_set_aside_though_its_alert_raises(shop, echo, admin, request, monkeypatch, fault, queue):
    request.getfixturevalue(fault)
    monkeypatch.setattr(TelegramNotifier, "alert", lambda *_: {}["missing"])
    ana = shop.open().customer()
    ana.writes("hemlock tea")
    assert ana.says("green tea").endswith("green tea")
    assert dead_letter(shop, queue) == [ana.chat]


def test_a_customer_who_blocked_the_bot_causes_no_alert(shop, echo, admin):
    ana = shop.open().customer()
    shop.telegram.fail("sendMessage", 403, "Forbidden: bot was blocked by the user")
    ana.writes("green tea")
    shop.settle()
    assert (dead_letter(shop, "outbox"), admin.received) == ([ana.chat], [])
