import pytest

from tests.doubles.clients import refused

pytestmark = pytest.mark.anyio

GROUP = -100


@pytest.fixture
async def thread(telegram, bot):
    telegram.forum(GROUP)
    return (await bot.create_forum_topic(GROUP, "1042")).message_thread_id


async def test_the_bots_topic_actions_come_back_as_service_messages(telegram, bot, thread):
    await bot.edit_forum_topic(GROUP, thread, "Ana")
    await bot.close_forum_topic(GROUP, thread)
    assert (telegram.topics(GROUP), telegram.closed_topics(GROUP)) == ({thread: "Ana"}, {thread})
    await bot.reopen_forum_topic(GROUP, thread)
    await refused(bot.reopen_forum_topic(GROUP, thread), "topic_not_modified")
    await bot.delete_forum_topic(GROUP, thread)
    created, edited, closed, reopened = [update.message for update in await bot.get_updates()]
    assert (created.forum_topic_created.name, edited.forum_topic_edited.name) == ("1042", "Ana")
    assert None not in (closed.forum_topic_closed, reopened.forum_topic_reopened)
    assert (telegram.topics(GROUP), telegram.messages(GROUP)) == ({}, [])


async def test_topic_messages_are_marked_and_those_in_general_are_not(telegram, bot, thread):
    telegram.say_in_topic(5, GROUP, thread, "In the topic")
    telegram.say_in_topic(5, GROUP, None, "In General")
    _, topic, general = [update.message for update in await bot.get_updates()]
    assert (topic.is_topic_message, topic.message_thread_id, topic.reply_to_message.id) == (
        True,
        thread,
        thread,
    )
    assert (general.is_topic_message, general.message_thread_id, general.reply_to_message) == (
        None,
        None,
        None,
    )
    await topic.reply_text("One", do_quote=False)
    await general.reply_text("Two", do_quote=False)
    assert [[sent["text"] for sent in telegram.messages(GROUP, each)] for each in (thread, None)] == [
        ["One"],
        ["Two"],
    ]


async def test_the_bot_can_post_in_a_closed_topic_but_not_in_a_missing_one(telegram, bot, thread):
    await refused(bot.send_message(GROUP, "Hi", message_thread_id=1), "thread not found")
    telegram.close_topic(GROUP, thread)
    assert (await bot.send_message(GROUP, "Hi", message_thread_id=thread)).message_thread_id == thread
    telegram.delete_topic(GROUP, thread)
    await refused(bot.send_message(GROUP, "Hi", message_thread_id=thread), "thread not found")
    await refused(bot.close_forum_topic(GROUP, thread), "topic_id_invalid")
    assert telegram.refused == []


async def test_a_group_shows_what_it_lacks(telegram, bot):
    await refused(bot.get_chat(GROUP), "chat not found")
    telegram.forum(GROUP, is_forum=False)
    assert not (await bot.get_chat(GROUP)).is_forum
    await refused(bot.create_forum_topic(GROUP, "Ana"), "not a forum")
    assert (await bot.send_message(GROUP, "Hi", message_thread_id=5)).message_thread_id is None
    telegram.forum(GROUP, can_manage_topics=False, members=[5])
    me, staff, stranger = [await bot.get_chat_member(GROUP, user_id) for user_id in (bot.id, 5, 6)]
    assert (me.status, me.can_manage_topics, staff.status, stranger.status) == (
        "administrator",
        False,
        "member",
        "left",
    )
    await refused(bot.create_forum_topic(GROUP, "Ana"), "not enough rights to create a topic")
