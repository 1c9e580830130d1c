import pytest
from telegram import error

from tests.doubles.clients import refused

pytestmark = pytest.mark.anyio


async def test_a_business_chat_is_apart_from_the_direct_one(telegram, bot):
    connection = telegram.connect_business(1)
    direct, question = telegram.say(7, "Direct"), telegram.say_business(connection, 7, "Open today?")
    assert direct["message_id"] == question["message_id"]
    telegram.say_business(connection, 7, "One moment", by_owner=True)
    await bot.send_message(7, "Yes", business_connection_id=connection)
    telegram.edit(question, "Open now?")
    telegram.delete_business(connection, 7, [question["message_id"]])
    connected, _, asked, owner, echo, edited, deleted = await bot.get_updates()
    assert connected.business_connection == await bot.get_business_connection(connection)
    messages = [update.business_message for update in (asked, owner, echo)]
    assert [(each.chat.id, each.from_user.id) for each in messages] == [(7, 7), (7, 1), (7, 1)]
    assert [each.sender_business_bot for each in messages] == [None, None, bot.bot]
    assert edited.edited_business_message.text == "Open now?"
    assert deleted.deleted_business_messages.message_ids == (question["message_id"],)
    assert telegram.messages(7)[0]["business_connection_id"] == connection


async def test_the_bot_needs_a_connection_the_right_and_a_recent_message(telegram, bot):
    def send(connection_id):
        return bot.send_message(7, "Hello", business_connection_id=connection_id)

    connection = telegram.connect_business(1, can_reply=False)
    telegram.say_business(connection, 7, "Hi")
    await refused(send("unknown"), "business connection not found")
    await refused(send(None), "can't initiate", error.Forbidden)
    await refused(send(connection), "business_peer_invalid")
    telegram.connect_business(1)
    sent = await send(connection)
    telegram.close_business_window(7)
    telegram.say_business(connection, 7, "The owner does not open it", by_owner=True)
    await refused(send(connection), "business_peer_usage_missing")
    await refused(sent.edit_text("Late"), "business_peer_usage_missing")
    telegram.say_business(connection, 7, "Back again")
    assert (await sent.edit_text("In time")).text == "In time"
    assert (telegram.texts(7), telegram.refused) == (["Hello"], [])
