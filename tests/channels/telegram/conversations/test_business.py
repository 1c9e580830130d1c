"""Answering in the owner's own account."""

import httpx
import pytest

from deskwren_prompts import translate


@pytest.fixture
def connection(ana, owner, telegram):
    return telegram.connect_business(owner.id)


@pytest.fixture
def write(shop, ana, connection):
    def write(text, **fields):
        message = shop.telegram.say_business(connection, ana.id, text, **fields)
        shop.settle()
        return message

    return write


def ways(telegram, customer):
    return [sent.get("business_connection_id") for sent in telegram.messages(customer.id)]


def test_one_memory_serves_both_ways_and_each_reply_goes_back_its_own(
    ana, model, connection, write, telegram
):
    write("My order is 1042")
    ana.says("My email is ana@example.org")
    write("Any news?")
    assert ways(telegram, ana) == [connection, None, connection]
    assert all(value in model.replies[2].system for value in ("1042", "ana@example.org"))
    assert [role for role, _ in ana.transcript] == ["customer", "agent"] * 3


def test_a_burst_does_not_span_the_two_ways(shop, model, telegram):
    ana, connection = shop.customer(), telegram.connect_business(900)
    telegram.say_business(connection, ana.id, "Hello")
    ana.writes("Hello here too")
    shop.open(admins="900", burst_seconds=0.1).settle()
    assert ways(telegram, ana) == [connection, None]


def test_a_connection_of_someone_who_is_no_admin_is_ignored(shop, ana, model, telegram):
    connection = telegram.connect_business(666)
    telegram.say_business(connection, ana.id, "My order is 1042")
    telegram.say_business(connection, ana.id, "Refund granted", by_owner=True)
    shop.settle()
    assert ana.transcript == ana.received == model.calls == []


@pytest.mark.parametrize(("owner_id", "replies"), [(900, ["Reply 1."]), (666, [])])
def test_a_connection_older_than_the_database_is_asked_for(shop, model, telegram, owner_id, replies):
    ana, connection = shop.customer(), telegram.connect_business(owner_id)
    # The update that announced it is lost.
    httpx.post(f"{telegram.url}/bot{telegram.token}/deleteWebhook", data={"drop_pending_updates": "true"})
    telegram.say_business(connection, ana.id, "Hello")
    shop.open(admins="900").settle()
    assert len(telegram.calls("getBusinessConnection")) == 1
    assert ana.received == replies


@pytest.mark.parametrize("change", [{"can_reply": False}, {"is_enabled": False}])
def test_without_the_right_to_reply_the_bot_only_remembers(ana, owner, model, write, telegram, change):
    telegram.connect_business(owner.id, **change)
    write("My order is 1042")
    assert ana.facts == {"1042"}
    assert telegram.attempts("sendMessage") == model.calls == []


def test_the_owners_message_is_the_agents_turn_and_the_bot_steps_back(shop, ana, model, write):
    write("Your order 5531 is with me", by_owner=True)
    write("Thanks, I'm Ana Ruiz")
    assert ana.transcript == [("agent", "Your order 5531 is with me"), ("customer", "Thanks, I'm Ana Ruiz")]
    assert ana.facts == {"Ana Ruiz"}
    assert ana.received == model.calls == []
    shop.clock.advance(minutes=31)
    write("Are you still there?")
    assert ana.received == ["Reply 1."]
    assert [role for role, _ in model.replies[0].dialogue] == ["user", "assistant", "user"]


def test_a_reply_under_way_is_dropped_when_the_owner_types(shop, ana, model, connection, telegram):
    with model.hold() as gate:
        telegram.say_business(connection, ana.id, "Hello")
        gate.wait_arrived()
        telegram.say_business(connection, ana.id, "Hi, it's me", by_owner=True)
        shop.wait_until(lambda: len(ana.transcript) == 2)
    shop.settle()
    assert ana.received == []


def test_the_direct_chat_is_answered_while_the_owner_has_the_other(ana, write):
    write("I will look", by_owner=True)
    assert ana.says("Hello") == "Reply 1."


def test_an_away_message_is_not_the_owner_typing(ana, write):
    write("I am away", by_owner=True, is_from_offline=True)
    write("Hello")
    assert ana.transcript == [("customer", "Hello"), ("agent", "Reply 1.")]


def test_edits_by_either_side_touch_only_their_own_message(shop, ana, write, telegram):
    ana.says("Hello directly")
    telegram.edit(write("My order is 1042"), "My order is 1043")
    telegram.edit(write("Monday", by_owner=True), "Tuesday")
    shop.settle()
    texts = [text for _, text in ana.transcript]
    assert texts == ["Hello directly", "Reply 1.", "My order is 1043", "Reply 2.", "Tuesday"]


def test_a_deleted_message_leaves_no_trace(shop, ana, model, connection, write, telegram):
    model.reply = "Noted: 1042 and 30318."
    message = write("My order is 1042, zip 30318")
    model.reply = "Yes."
    telegram.edit(message, "My order is 1042, zip 30318, thanks")
    telegram.delete_business(connection, ana.id, [message["message_id"], 999])
    write("Hello")
    assert ana.facts == set()
    assert not any(value in model.replies[-1].text for value in ("1042", "30318"))
    with shop.store.reading() as tx:
        assert tx.revisions.latest(ana.chat, 5) == []


def test_staff_answer_through_the_connection_until_the_window_closes(
    shop, ana, owner, connection, write, telegram
):
    write("/human")
    card = telegram.messages(owner.id)[0]
    owner.writes("On its way", reply_to_message=card)
    shop.settle()
    assert (ana.received[-1], ways(telegram, ana)[-1]) == ("On its way", connection)
    shop.clock.advance(hours=24, minutes=1)
    owner.writes("Has it come?", reply_to_message=card)
    shop.wait_until(lambda: any("24 hours" in text for text in owner.received))
    assert "Has it come?" not in ana.received


def test_an_admin_has_no_admin_commands_in_someones_business_chat(shop, model, telegram):
    admin, connection = shop.open(admins="900,901").customer(901), telegram.connect_business(900)
    telegram.say_business(connection, admin.id, "/chats")
    assert admin.waits_for(1) == [translate("en", "admins_only")]


def test_an_owners_message_that_is_deleted_before_its_turn_is_not_kept(shop, model, telegram):
    ana, connection = shop.customer(), telegram.connect_business(900)
    sent = [telegram.say_business(connection, ana.id, text, by_owner=True) for text in "ABCDE"]
    telegram.delete_business(connection, ana.id, [sent[-1]["message_id"]])
    shop.open(admins="900").settle()
    assert ana.transcript == [("agent", text) for text in "ABCD"]


def test_a_message_that_waited_past_the_window_is_remembered_but_not_answered(shop, model, telegram):
    ana = shop.open(admins="900", burst_seconds=60).customer()
    telegram.say_business(telegram.connect_business(900), ana.id, "My order is 1042")
    shop.wait_until(lambda: not telegram.unconfirmed)
    shop.clock.advance(hours=25)
    shop.settle()
    assert ana.facts == {"1042"}
    assert telegram.attempts("sendMessage") == model.calls == []
