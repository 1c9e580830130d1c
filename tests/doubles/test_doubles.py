"""The doubles keep their promises to the real clients."""

import asyncio
import json
import time

import httpx
import openai
import pytest
from telegram import Bot, error

from tests.doubles import KEY, TOKEN, Answer, ModelDouble, TelegramDouble
from tests.doubles.botapi import FIELDS
from tests.doubles.botserver import DOWNLOAD, HANDLERS

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def _client_settings(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PTB_TIMEDELTA", "true")


@pytest.fixture
def telegram():
    with TelegramDouble() as double:
        yield double


@pytest.fixture
def model():
    with ModelDouble() as double:
        yield double


def bot_for(telegram, token=TOKEN):
    return Bot(token, base_url=f"{telegram.url}/bot", base_file_url=f"{telegram.url}/file/bot")


@pytest.fixture
async def bot(telegram):
    async with bot_for(telegram) as bot:
        yield bot


@pytest.fixture
async def client(model):
    async with openai.AsyncOpenAI(base_url=model.url, api_key=KEY, max_retries=0) as client:
        yield client


async def ask(client, model="reply-model", messages=({"role": "user", "content": "Hello"},)):
    return await client.chat.completions.create(model=model, messages=messages)


async def reply(client, model="reply-model"):
    return (await ask(client, model)).choices[0].message.content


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


async def test_the_model_records_what_it_was_shown(model, client):
    messages = [
        {"role": "system", "content": [{"type": "text", "text": "Be brief."}]},
        {"role": "user", "content": "我叫李明"},
    ]
    usage = (await ask(client, messages=messages)).usage
    assert usage.total_tokens == usage.prompt_tokens + usage.completion_tokens > usage.prompt_tokens > 0
    [call] = model.calls
    assert (call.model, call.messages, call.text) == ("reply-model", messages, "Be brief.\n我叫李明")
    assert (call.system, call.dialogue) == ("Be brief.", [("user", "我叫李明")])


async def test_replies_and_summaries_have_their_own_scripts(model, client):
    model.summary = lambda call: call.text.upper()
    assert await reply(client, "memory-model") == "HELLO"
    assert await reply(client) == "Reply 1."
    model.reply = "Fixed."
    assert await reply(client, "gpt-6-luna") == "Fixed."
    assert (len(model.replies), len(model.summaries)) == (2, 1)


async def test_a_wrong_key_or_model_is_refused(client):
    with pytest.raises(openai.AuthenticationError, check=lambda failure: failure.code == "invalid_api_key"):
        await ask(client.with_options(api_key="sk-wrong"))
    with pytest.raises(openai.NotFoundError, check=lambda failure: failure.code == "model_not_found"):
        await ask(client, "no-such-model")


@pytest.mark.parametrize(
    ("answer", "raised", "label"),
    [
        (503, openai.InternalServerError, "server_error"),
        (Answer.out_of_money(), openai.RateLimitError, "insufficient_quota"),
        (Answer.too_fast(retry_after_seconds=3), openai.RateLimitError, "rate_limit_exceeded"),
        (Answer.prompt_too_long(), openai.BadRequestError, "context_length_exceeded"),
        (Answer.prompt_too_long(llama_cpp=True), openai.BadRequestError, "exceed_context_size_error"),
    ],
)
async def test_answers_that_the_sdk_raises_on(model, client, answer, raised, label):
    model.fail(answer)
    with pytest.raises(raised) as caught:
        await ask(client)
    assert label in (caught.value.code, caught.value.type)
    assert await reply(client) == "Reply 2."


async def test_broken_json_is_no_error_of_the_sdk(model, client):
    model.fail(Answer.not_json())
    with pytest.raises(json.JSONDecodeError):
        await ask(client)


@pytest.mark.parametrize(
    ("answer", "holds"),
    [
        (Answer.html(), lambda got: isinstance(got, str)),
        (Answer.error_with_200(), lambda got: got.choices is None),
        (Answer.no_choices(), lambda got: got.choices == []),
        (Answer("Hi", usage=False), lambda got: got.usage is None),
        (Answer.no_text(), lambda got: got.choices[0].finish_reason == "length"),
        (Answer.refusal("No."), lambda got: got.choices[0].message.refusal == "No."),
    ],
)
async def test_bad_answers_that_the_sdk_lets_through(model, client, answer, holds):
    model.reply = answer
    assert holds(await ask(client))


async def test_one_model_can_be_down_until_healed(model, client):
    model.fail(500, model="memory-model", times=None)
    assert await reply(client) == "Reply 1."
    for _ in range(2):
        with pytest.raises(openai.InternalServerError):
            await ask(client, "memory-model")
    model.heal()
    assert await reply(client, "memory-model") == model.summary


async def test_many_calls_can_be_held_while_another_model_answers(model, client):
    gate = model.hold("reply-model")
    replies = asyncio.gather(*(reply(client) for _ in range(50)))
    await asyncio.to_thread(gate.wait_arrived, 50)
    assert await reply(client, "memory-model") == model.summary
    assert not replies.done()
    gate.release()
    assert set(await replies) == {f"Reply {number}." for number in range(1, 51)}


async def test_a_slow_model_times_out(model, client):
    model.delay_seconds = 600
    with pytest.raises(openai.APITimeoutError):
        await ask(client.with_options(timeout=0.05))


def test_a_broken_script_fails_its_test():
    def converse():
        with ModelDouble() as model, openai.OpenAI(base_url=model.url, api_key=KEY, max_retries=0) as client:
            model.reply = lambda call: call.dialogue[0]
            with pytest.raises(openai.APIConnectionError):
                client.chat.completions.create(model="reply-model", messages=[])

    with pytest.raises(IndexError):
        converse()
