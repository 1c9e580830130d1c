"""The Telegram double keeps its promises to the real client."""

import asyncio
import time

import httpx
import pytest
from telegram import BotCommandScopeChat, error

from tests.doubles import TOKEN, TelegramDouble
from tests.doubles.botapi import FIELDS
from tests.doubles.botserver import DOWNLOAD, HANDLERS
from tests.doubles.clients import bot_for, refused
from tests.doubles.flood import Flood

pytestmark = pytest.mark.anyio


async def polled(bot, **options):
    return [update.message.text for update in await bot.get_updates(**options)]


async def waiting_poll(telegram, bot):
    poll = asyncio.create_task(polled(bot, timeout=30))
    await asyncio.to_thread(telegram.wait_until, lambda: telegram.polling)
    return poll


def test_every_listed_method_has_a_handler():
    assert FIELDS.keys() == HANDLERS.keys() - {DOWNLOAD}


async def test_only_the_right_token_is_let_in(telegram, bot):
    assert bot.username == "shop_bot"
    with pytest.raises(error.InvalidToken):
        async with bot_for(telegram, "1:wrong"):
            pass
    assert telegram.refused == []


async def test_an_update_returns_until_an_offset_confirms_it(telegram, bot):
    for text in "abcd":
        telegram.say(7, text)
    first = telegram.unconfirmed[0]["update_id"]
    assert await polled(bot, limit=2) == ["a", "b"]
    assert await polled(bot, offset=first + 1_000_000) == ["a", "b", "c", "d"]
    assert await polled(bot, offset=first + 1) == ["b", "c", "d"]
    assert await polled(bot, offset=-1) == ["d"]
    assert await polled(bot, offset=first + 4) == telegram.unconfirmed == []
    telegram.restart_update_ids(5)
    telegram.say(7, "a week later")
    assert await polled(bot, offset=first + 4) == ["a week later"]


async def test_allowed_updates_are_remembered_and_other_kinds_dropped(telegram, bot):
    await bot.get_updates(allowed_updates=["callback_query"])
    await bot.get_updates()
    telegram.say(7, "lost")
    await bot.get_updates(allowed_updates=[])
    telegram.push({"chat_member": {}})
    telegram.say(7, "kept")
    assert await polled(bot) == ["kept"]


async def test_a_second_poller_ends_the_first_and_gets_the_next_message(telegram, bot):
    first = await waiting_poll(telegram, bot)
    async with bot_for(telegram) as rival:
        second = asyncio.create_task(polled(rival, timeout=30))
        with pytest.raises(error.Conflict, match="other getUpdates request"):
            await first
        telegram.say(7, "Hello")
        assert await second == ["Hello"]


async def test_a_webhook_blocks_polling(telegram, bot):
    telegram.webhook = "https://shop.example/hook"
    with pytest.raises(error.Conflict, match="webhook is active"):
        await bot.get_updates()


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("/start abc", ["/start"]),
        ("/import-transcript@shop_bot", ["/import"]),
        ("😀 /help@shop_bot", ["/help@shop_bot"]),
        ("and/or /usr/bin", []),
    ],
)
async def test_commands_are_marked_as_telegram_marks_them(telegram, bot, text, commands):
    telegram.say(7, text, language_code="zh-hans")
    telegram.say(7, None, caption=text, chat={"id": -100, "type": "supergroup"})
    private, group = [update.message for update in await bot.get_updates()]
    assert list(private.parse_entities().values()) == commands
    assert list(group.parse_caption_entities().values()) == commands
    assert (private.from_user.language_code, group.chat.id, group.text) == ("zh-hans", -100, None)


async def test_calls_are_recorded_with_their_values_decoded(telegram, bot):
    question = telegram.say(2**40, "Which order?")
    sent = await bot.send_message(2**40, "1042", disable_notification=True)
    await bot.send_chat_action(2**40, "typing")
    await bot.set_my_commands([("help", "Help")])
    assert sent.message_id == question["message_id"] + 1
    assert telegram.wait_for_texts(2**40, 1) == ["1042"]
    assert telegram.calls("sendMessage") == [{"chat_id": 2**40, "text": "1042", "disable_notification": True}]
    assert telegram.calls("setMyCommands") == [{"commands": [{"command": "help", "description": "Help"}]}]


@pytest.mark.parametrize(
    ("method", "form", "status", "description"),
    [
        ("sendSmoke", {}, 404, "Not Found: method not found"),
        ("getMe", {"colour": "red"}, 400, "Bad Request: unknown parameter colour"),
        ("sendMessage", {"text": "Hi"}, 400, "Bad Request: missing parameter chat_id"),
        ("sendMessage", {"chat_id": 7, "text": ""}, 400, "Bad Request: message text is empty"),
        ("sendMessage", {"chat_id": 7, "text": " \n"}, 400, "Bad Request: text must be non-empty"),
        ("sendMessage", {"chat_id": 7, "text": "a" * 4097}, 400, "Bad Request: message is too long"),
        ("sendMessage", {"chat_id": 7, "text": "好" * 11_000}, 400, "Bad Request: text is too long"),
        ("setMyCommands", {"commands": '[{"command": "a-b"}]'}, 400, "Bad Request: BOT_COMMAND_INVALID"),
    ],
)
def test_malformed_calls_are_refused_and_listed(telegram, method, form, status, description):
    response = httpx.post(f"{telegram.url}/bot{TOKEN}/{method}", data=form)
    assert response.status_code == status
    assert response.json() == {"ok": False, "error_code": status, "description": description}
    assert telegram.refused == [f"{method}: {description}"]
    assert telegram.calls(method) == []


async def test_the_length_limit_counts_code_points(bot):
    assert (await bot.send_message(7, "😀" * 4096)).text == "😀" * 4096


async def test_telegram_failures_hit_their_chat_until_used_up_or_healed(telegram, bot):
    telegram.fail("sendMessage", 403, "Forbidden: bot was blocked by the user", chat_id=8, times=None)
    telegram.fail("sendMessage", 429, "Too Many Requests: retry after 7", parameters={"retry_after": 7})
    with pytest.raises(error.RetryAfter) as caught:
        await bot.send_message(7, "too soon")
    assert caught.value.retry_after.total_seconds() == 7
    await bot.send_message(7, "in time")
    for _ in range(2):
        with pytest.raises(error.Forbidden):
            await bot.send_message(8, "blocked")
    telegram.heal()
    await bot.send_message(8, "unblocked")
    assert (telegram.texts(7), telegram.texts(8), telegram.refused) == (["in time"], ["unblocked"], [])
    assert len(telegram.attempts("sendMessage")) == 5


@pytest.mark.parametrize(("delivered", "texts"), [(False, ["again"]), (True, ["once", "again"])])
async def test_a_dropped_call_may_or_may_not_have_arrived(telegram, bot, delivered, texts):
    telegram.drop("sendMessage", delivered=delivered)
    with pytest.raises(error.NetworkError):
        await bot.send_message(7, "once")
    await bot.send_message(7, "again")
    assert telegram.texts(7) == texts


async def test_a_held_message_is_delivered_quietly_after_its_sender_gave_up(telegram, bot, capfd):
    with telegram.hold("sendMessage") as gate:
        with pytest.raises(error.TimedOut):
            await bot.send_message(7, "Hello", read_timeout=0.05)
        gate.wait_arrived()
        assert telegram.texts(7) == []
    assert telegram.wait_for_texts(7, 1) == ["Hello"]
    assert capfd.readouterr().err == ""


def test_waiting_in_vain_fails_the_test(telegram):
    with pytest.raises(AssertionError, match="0 of 1 texts"):
        telegram.wait_for_texts(7, 1, timeout=0.01)
    with pytest.raises(AssertionError, match="still false"):
        telegram.wait_until(lambda: False, timeout=0.01)
    with pytest.raises(AssertionError, match="0 of 1 calls"):
        telegram.hold("getMe").wait_arrived(timeout=0.01)


async def test_closing_does_not_wait_for_a_long_poll():
    with TelegramDouble() as telegram:
        bot = bot_for(telegram)
        await bot.initialize()
        poll = await waiting_poll(telegram, bot)
        started = time.monotonic()
    with pytest.raises(error.NetworkError):
        await poll
    assert time.monotonic() - started < 10
    await bot.shutdown()


async def test_deleting_the_webhook_keeps_the_queue_unless_told_otherwise(telegram, bot):
    telegram.webhook = "https://shop.example/hook"
    telegram.say(7, "kept")
    info = await bot.get_webhook_info()
    assert (info.url, info.pending_update_count) == (telegram.webhook, 1)
    await bot.delete_webhook()
    assert await polled(bot) == ["kept"]
    await bot.delete_webhook(drop_pending_updates=True)
    assert await polled(bot) == []


async def test_each_scope_and_language_has_its_own_menu(telegram, bot):
    await bot.set_my_commands([("help", "帮助")], language_code="zh")
    await bot.set_my_commands([("close", "Close")], scope=BotCommandScopeChat(-100))
    assert (telegram.menu(), telegram.menu(language_code="zh")) == ({}, {"help": "帮助"})
    assert telegram.menu("chat", chat_id=-100) == {"close": "Close"}
    await refused(bot.set_my_commands([("help", "帮助")], language_code="zh-hans"), "language code")


async def test_a_blocked_bot_is_told_and_cannot_write(telegram, bot):
    telegram.block(7)
    await refused(bot.send_message(7, "Hello"), "blocked by the user", error.Forbidden)
    telegram.unblock(7)
    await bot.send_message(7, "Welcome back")
    changes = [update.my_chat_member for update in await bot.get_updates()]
    assert [change.new_chat_member.status for change in changes] == ["kicked", "member"]
    assert (telegram.texts(7), telegram.refused) == (["Welcome back"], [])


async def test_flood_limits_apply_on_request(telegram, bot):
    for _ in range(100):
        await bot.send_message(7, "Hello")
    telegram.enforce_flood_limits = True
    await refused(bot.send_message(7, "One more"), "retry in", error.RetryAfter)
    assert len(telegram.sent_at(7)) == len(telegram.messages(7)) == 100


@pytest.mark.parametrize(
    ("sends", "chat_id", "at", "seconds"),
    [
        ([(7, 0)] * 4, 7, 0, 0),
        ([(7, 0)] * 5, 7, 0, 1),
        ([(7, second) for second in range(20)], 7, 20, 0),
        ([(-100, second) for second in range(20)], -100, 20, 40),
        ([(chat_id, 0) for chat_id in range(1, 31)], 99, 0.5, 0.5),
    ],
)
def test_flood_limits_count_by_chat_by_group_and_overall(sends, chat_id, at, seconds):
    flood = Flood()
    for send in sends:
        flood.record(*send)
    assert flood.seconds_to_wait(chat_id, at) == seconds
