import pytest
from telegram import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity, ReplyParameters

from tests.doubles.clients import refused

pytestmark = pytest.mark.anyio


def keyboard(*data):
    return InlineKeyboardMarkup([[InlineKeyboardButton(f"[{each}]", callback_data=each)] for each in data])


async def test_a_press_is_answered_once_and_works_from_an_old_copy(telegram, bot):
    sent = await bot.send_message(7, "Solved?", reply_markup=keyboard("yes", "no"))
    [old] = telegram.messages(7)
    telegram.press(7, old, 1)
    await sent.edit_text("Thanks.")
    telegram.press(7, old, "[yes]")
    first, second = [update.callback_query for update in await bot.get_updates()]
    assert [(query.data, query.message.text) for query in (first, second)] == [
        ("no", "Solved?"),
        ("yes", "Thanks."),
    ]
    assert await first.answer("1")
    await refused(first.answer(), "query is too old")
    [current] = telegram.messages(7)
    assert (current["text"], telegram.texts(7)) == ("Thanks.", ["Solved?"])
    with pytest.raises(AssertionError, match="no button 0"):
        telegram.press(7, current, 0)


async def test_an_edit_must_change_a_message_of_the_bot(telegram, bot):
    sent = await bot.send_message(7, "Solved?", reply_markup=keyboard("yes"))
    await refused(sent.edit_text("Solved?", reply_markup=keyboard("yes")), "message is not modified")
    assert (await sent.edit_reply_markup()).reply_markup is None
    await refused(sent.edit_reply_markup(), "message is not modified")
    await refused(bot.edit_message_text("Hi", 7, 99), "message to edit not found")
    await refused(bot.edit_message_text("Hi", 7, telegram.say(7, "Mine")["message_id"]), "can't be edited")
    assert telegram.refused == []


async def test_callback_data_is_counted_in_bytes(bot):
    await bot.send_message(7, "Fits", reply_markup=keyboard("é" * 32))
    await refused(
        bot.send_message(7, "Too long", reply_markup=keyboard("é" * 32 + "a")), "button_data_invalid"
    )


@pytest.mark.parametrize(("offset", "length"), [(1, 1), (0, 1), (3, 3), (-1, 3), (2, 0)])
async def test_entities_must_cover_whole_characters(telegram, bot, offset, length):
    sent = await bot.send_message(7, "😀 ok", entities=[MessageEntity("bold", 3, 2)])
    assert list(sent.parse_entities().values()) == ["ok"]
    await refused(
        bot.send_message(7, "😀 ok", entities=[MessageEntity("bold", offset, length)]), "parse entities"
    )
    assert len(telegram.refused) == 1


async def test_a_reply_needs_its_original_unless_allowed_without(telegram, bot):
    question = telegram.say(7, "Where?")
    sent = await bot.send_message(7, "Here", reply_parameters=ReplyParameters(question["message_id"]))
    assert sent.reply_to_message.text == "Where?"
    await refused(bot.send_message(7, "Here", reply_parameters=ReplyParameters(99)), "replied not found")
    lenient = ReplyParameters(99, allow_sending_without_reply=True)
    assert (await bot.send_message(7, "Here", reply_parameters=lenient)).reply_to_message is None


async def test_a_persons_edit_keeps_the_message_id(telegram, bot):
    telegram.edit(telegram.say(7, "/start"), "Hello")
    first, second = await bot.get_updates()
    edited = second.edited_message
    assert (first.message.text, edited.text, edited.entities) == ("/start", "Hello", ())
    assert edited.message_id == first.message.message_id
