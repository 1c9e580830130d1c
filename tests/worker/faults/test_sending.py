"""The outcome of each error that Telegram can give."""

import pytest

from deskwren_storage.repositories.memory.chats import STAFF_SIDE

GROUP = -100123


def first_waiting(shop, chat):
    with shop.store.reading() as tx:
        return next(iter(tx.outbox.waiting(chat)), None)


def dead_letters(shop):
    with shop.store.reading() as tx:
        return [chat for _, chat, _ in tx.outbox.dead_letters()]


def wait_for_failure(shop, chat, attempts=1):
    shop.wait_until(lambda: (entry := first_waiting(shop, chat)) and entry.attempts >= attempts)


@pytest.mark.parametrize(
    ("status", "description"),
    [
        (403, "Forbidden: bot was blocked by the user"),
        (403, "Forbidden: user is deactivated"),
        (403, "Forbidden: bot can't initiate conversation with a user"),
        (400, "Bad Request: chat not found"),
        (400, "Bad Request: message is too long"),
        (400, "Bad Request: message caption is too long"),
        (400, "Bad Request: text is too long"),
        (400, "Bad Request: message text is empty"),
        (400, "Bad Request: text must be non-empty"),
        (400, "Bad Request: message to be replied not found"),
        (413, "Request Entity Too Large"),
    ],
)
def test_a_refusal_is_tried_once_and_set_aside(shop, status, description):
    shop.telegram.fail("sendMessage", status, description)
    ana = shop.open().customer()
    ana.writes("/start")
    assert ana.says("/help").startswith("Write your question")
    assert len(shop.telegram.attempts("sendMessage")) == 2
    assert dead_letters(shop) == [ana.chat]


@pytest.mark.parametrize(
    ("status", "description"),
    [(502, "Bad Gateway"), (429, "Too Many Requests"), (401, "Unauthorized"), (404, "Not Found"), (200, "")],
)
def test_what_may_pass_is_tried_again(shop, status, description):
    shop.telegram.fail("sendMessage", status, description)
    ana = shop.open().customer()
    assert ana.says("/start").startswith("Hello")
    assert dead_letters(shop) == []


@pytest.mark.parametrize("delivered", [False, True])
def test_a_broken_connection_may_repeat_a_reply_but_loses_none(shop, echo, delivered):
    shop.telegram.drop("sendMessage", delivered=delivered)
    ana = shop.open().customer()
    ana.writes("one")
    shop.settle()
    assert ana.received == ["About one"] * (1 + delivered)
    assert len(ana.transcript) == 2


def test_a_reply_that_fails_for_two_days_is_set_aside_and_can_be_retried(shop, admin):
    ana = shop.open().customer()
    shop.telegram.fail("sendMessage", 502, "Bad Gateway", chat_id=ana.id, times=None)
    ana.writes("/start")
    wait_for_failure(shop, ana.chat)
    shop.clock.advance(hours=49)
    assert "was set aside" in admin.waits_for(1)[0]
    assert dead_letters(shop) == [ana.chat]
    shop.telegram.heal()
    assert admin.says("/retry") == "Entries queued again: 1"
    assert ana.waits_for(1)[0].startswith("Hello")


def test_retry_after_delays_that_chat_alone(shop, echo):
    ana, bo = shop.open().customer(), shop.customer()
    shop.telegram.fail(
        "sendMessage", 429, "Too Many Requests: retry after 600", parameters={"retry_after": 600}
    )
    ana.writes("one")
    shop.wait_until(lambda: shop.telegram.attempts("sendMessage"))
    ana.writes("two")
    shop.wait_until(lambda: len(ana.transcript) == 4)
    assert bo.says("three") == "About three"
    shop.restart().clock.advance(seconds=500)
    assert bo.says("four") == "About four"
    assert ana.received == []
    shop.clock.advance(seconds=100)
    assert ana.waits_for(2) == ["About one", "About two"]


def test_refused_formatting_is_sent_again_as_plain_text(shop, model):
    model.reply = "It is **late**."
    shop.telegram.fail("sendMessage", 400, "Bad Request: can't parse entities: Unsupported start tag")
    assert "late" in shop.open().customer().says("Well?")
    assert ["entities" in call for call in shop.telegram.attempts("sendMessage")] == [True, False]


def test_a_reply_with_half_a_character_arrives(shop, model):
    model.reply = "Half \ud83d a face."
    assert shop.open().customer().says("Well?").endswith("a face.")


def test_a_tap_works_though_it_is_too_old_to_acknowledge_and_its_message_cannot_be_edited(shop):
    shop.telegram.fail(
        "answerCallbackQuery", 400, "Bad Request: query is too old and response timeout expired"
    )
    shop.telegram.fail("editMessageReplyMarkup", 400, "Bad Request: message is not modified: the same")
    ana = shop.open().customer()
    ana.says("/forget")
    assert ana.presses("Cancel") == "Nothing was erased."
    assert dead_letters(shop) == []


def test_a_file_that_is_too_big_gets_an_apology(shop, model):
    shop.telegram.fail("getFile", 400, "Bad Request: file is too big")
    assert "shorter one" in shop.open().customer().says(None, voice=shop.telegram.file(b"OggS"))


@pytest.mark.parametrize(
    "cause", ["business connection not found", "BUSINESS_PEER_USAGE_MISSING", "BUSINESS_PEER_INVALID"]
)
def test_a_refused_business_reply_is_set_aside_and_never_sent_directly(shop, admin, cause):
    ana = shop.open().customer()
    shop.telegram.fail("sendMessage", 400, f"Bad Request: {cause}", chat_id=ana.id)
    shop.telegram.say_business(shop.telegram.connect_business(admin.id), ana.id, "Hello")
    shop.settle()
    assert (ana.received, dead_letters(shop)) == ([], [ana.chat])
    assert ana.transcript[0] == ("customer", "Hello")


@pytest.mark.parametrize(
    ("status", "description", "parameters", "named"),
    [
        (403, "Forbidden: bot was kicked from the supergroup chat", None, "kicked"),
        (400, "Bad Request: not enough rights to create a topic", None, "enough rights"),
        (400, "Bad Request: the chat is not a forum", None, "not a forum"),
        (
            400,
            "Bad Request: group chat was upgraded to a supergroup chat",
            {"migrate_to_chat_id": -100777},
            "DESKWREN_STAFF_GROUP=-100777",
        ),
    ],
)
def test_a_staff_group_that_cannot_be_used_is_named_and_admins_get_the_case(
    shop, admin, logged, status, description, parameters, named
):
    shop.telegram.forum(GROUP)
    shop.telegram.fail("createForumTopic", status, description, parameters=parameters, times=None)
    shop.open(staff_group=GROUP).customer().says("/human")
    assert "the customer asked for a person" in admin.waits_for(1)[0]
    assert len(logged(named)) == 1


@pytest.mark.parametrize("mishap", ["close_topic", "delete_topic"])
def test_a_topic_that_is_closed_or_gone_is_mended(shop, mishap):
    shop.telegram.forum(GROUP)
    ana = shop.open(staff_group=GROUP).customer()
    ana.says("/human")
    shop.settle()
    getattr(shop.telegram, mishap)(GROUP, *shop.telegram.topics(GROUP))
    ana.writes("Still there?")
    shop.settle()
    [thread] = shop.telegram.topics(GROUP)
    assert "Still there?" in shop.telegram.messages(GROUP, thread)[-1]["text"]
    assert shop.telegram.messages(GROUP, None) == []


def test_an_alert_reaches_one_admin_once_though_another_is_hard_to_reach(shop):
    shop.telegram.fail("sendMessage", 502, "Bad Gateway", chat_id=901)
    with shop.store.writing() as tx:
        tx.outbox.add(STAFF_SIDE, {"op": "text", "text": "Look out.", "plain": True})
    shop.open(admins="900,901").settle()
    assert shop.telegram.texts(900) == shop.telegram.texts(901) == ["Look out."]


def test_a_send_that_outlasts_its_lease_is_not_made_twice_by_the_same_worker(shop, echo):
    """A lease runs out when a locked database, or one that is being rewritten, holds up its renewal."""
    ana, bo = shop.open().customer(), shop.customer()
    with shop.telegram.hold("sendMessage", chat_id=ana.id) as gate:
        ana.writes("one")
        gate.wait_arrived()
        shop.clock.advance(seconds=11)
        bo.says("two")
    shop.settle()
    assert [call["chat_id"] for call in shop.telegram.attempts("sendMessage")].count(ana.id) == 1


@pytest.mark.parametrize("body", [{"ok": False}, [], b"<html>Sign in</html>"])
def test_a_200_with_no_result_is_an_outage(shop, logged, body):
    shop.telegram.answer_with("sendMessage", body)
    ana = shop.open().customer()
    assert ana.says("/start").startswith("Hello")
    assert logged("cannot be reached")


def test_a_bug_in_sending_is_not_taken_for_an_outage(shop, logged):
    ana = shop.customer()
    with shop.store.writing() as tx:
        tx.outbox.add(ana.chat, {"op": "media", "kind": "photo"})
    shop.open().settle()
    assert dead_letters(shop) == [ana.chat]
    assert logged("TypeError")
    assert logged("cannot be reached") == []
