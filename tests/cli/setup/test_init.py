from pathlib import Path

import pytest

from deskwren.config.env_file import read_env_file
from tests.cli.setup.terminal import Terminal
from tests.doubles import KEY, SHAPES, TOKEN, ModelDouble
from tests.harness import deskwren

ENV = Path(".env")
OWNER, STRANGER, GROUP = 700, 666, -100500


@pytest.fixture
def owner(telegram, monkeypatch):
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN")
    return lambda: Terminal("init")


def reach_the_admin(terminal):
    terminal.answers("Token", TOKEN)
    terminal.answers("Server", "none")
    return terminal.sees(r"\?start=(\w+) ")[1]


def test_an_owner_who_slips_at_every_step_ends_with_a_live_bot(owner, telegram, shop):
    ENV.write_text("# Ours\nDESKWREN_SHOP_NAME=Joe's #1 Shop\nTELEGRAM_BOT_TOKEN=  # from BotFather\n")
    customer = shop.customer()
    customer.writes("Is my order 2023ABCD on its way?")
    with ModelDouble() as model:
        with owner() as terminal:
            terminal.answers("Token", "hunter2")
            terminal.sees("it should be the token from @BotFather")
            terminal.answers("Token", "123456:revoked")
            terminal.sees("Telegram refused")
            terminal.answers("Token", f' "{TOKEN}" ')
            for key, outcome in (("sk-mistyped", "refused the key"), (KEY, "reply-model answered")):
                terminal.answers("Server", model.url)
                terminal.answers("Key", key)
                terminal.answers("Model", "reply-model")
                terminal.sees(outcome)
                if key != KEY:
                    terminal.answers("Try again")

            code = terminal.sees(r"\?start=(\w+) ")[1]
            telegram.say(STRANGER, "/start")
            terminal.answers("Press Enter")
            terminal.sees("has not arrived")
            telegram.say(OWNER, code.lower(), first_name="Olga")
            telegram.say(STRANGER, code)
            terminal.answers("Press Enter")
            terminal.sees("Olga")

            terminal.answers("Add a group", "y")
            command = terminal.sees(r"write there: (.*)\r")[1]
            telegram.forum(GROUP, can_manage_topics=False)
            telegram.say_in_topic(OWNER, GROUP, None, command)
            terminal.answers("Press Enter")
            terminal.sees("turn on Manage Topics")
            telegram.forum(GROUP)
            terminal.answers("Press Enter")
            terminal.answers("Connect a Shopify")
            terminal.skips_the_shop()
            assert terminal.status() == 0

        assert not [
            s for s in (TOKEN, KEY, "hunter2", "revoked", "mistyped", "2023ABCD") if s in terminal.screen
        ]
        assert ENV.stat().st_mode & 0o777 == 0o600
        assert ENV.read_text() == (
            f"# Ours\nDESKWREN_SHOP_NAME=Joe's #1 Shop\nTELEGRAM_BOT_TOKEN={TOKEN}  # from BotFather\n"
            f"OPENAI_BASE_URL={model.url}\nOPENAI_API_KEY={KEY}\nDESKWREN_MODEL=reply-model\n"
            f"DESKWREN_ADMINS={OWNER}\nDESKWREN_STAFF_GROUP={GROUP}\n"
        )
        assert len(telegram.unconfirmed) == 5
        assert all(poll.keys() == {"limit"} for poll in telegram.calls("getUpdates"))
        model.reply = "Let me look."
        shop.open()
        assert customer.waits_for(1) == ["Let me look."]


def test_behind_a_full_batch_of_customers_the_id_is_typed(owner, telegram):
    for number in range(100):
        telegram.say(1000 + number, "Hello")
    with owner() as terminal:
        telegram.say(OWNER, reach_the_admin(terminal))
        terminal.answers("Press Enter")
        terminal.sees("100 or more updates wait")
        terminal.answers("Press Enter", "@olga")
        terminal.sees("which are numbers")
        terminal.answers("Press Enter", OWNER)
        terminal.answers("Add a group")
        terminal.answers("Connect a Shopify")
        terminal.skips_the_shop()
        assert terminal.status() == 0
    assert read_env_file(ENV)["DESKWREN_ADMINS"] == str(OWNER)
    assert len(telegram.unconfirmed) == 101


def test_a_group_that_topics_gave_a_new_id_is_followed(owner, telegram):
    with owner() as terminal:
        reach_the_admin(terminal)
        terminal.answers("Press Enter", "skip")
        terminal.answers("Add a group", "y")
        old = {"id": -77, "type": "group", "title": "Staff"}
        telegram.say(OWNER, terminal.sees(r"write there: (.*)\r")[1], chat=old)
        telegram.say(OWNER, None, chat=old, migrate_to_chat_id=GROUP)
        telegram.forum(GROUP)
        terminal.answers("Press Enter")
        terminal.answers("Connect a Shopify")
        terminal.skips_the_shop()
        assert terminal.status() == 0
    assert read_env_file(ENV)["DESKWREN_STAFF_GROUP"] == str(GROUP)


@pytest.mark.parametrize(("answer", "removed"), [("", False), ("y", True)])
def test_a_second_run_keeps_the_answers_and_asks_before_removing_a_webhook(owner, telegram, answer, removed):
    telegram.say(STRANGER, "Hello")
    telegram.webhook = "https://old.example/hook"
    with ModelDouble() as model:
        before = f"TELEGRAM_BOT_TOKEN={TOKEN}\nDESKWREN_ADMINS=5\n"
        before += f"OPENAI_BASE_URL={model.url}\nOPENAI_API_KEY={KEY}\n"
        ENV.write_text(before)
        with owner() as terminal:
            for question in ("Token", "Server", "Key", "Model"):
                terminal.answers(question)
            terminal.answers("Remove the webhook", answer)
            terminal.answers("Add another")
            terminal.answers("Add a group")
            terminal.answers("Connect a Shopify")
            terminal.skips_the_shop()
            assert terminal.status() == 0
    assert ENV.read_text() == before
    assert (telegram.webhook is None) == removed
    assert len(telegram.unconfirmed) == 1


def test_the_key_of_one_server_is_not_sent_to_another(owner, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelDouble("none") as model, owner() as terminal:
        terminal.answers("Token")
        terminal.answers("Server", model.url)
        terminal.answers("Key")
        terminal.answers("Model")
        terminal.answers("Connect a Shopify")
        terminal.skips_the_shop()
        terminal.sees("OPENAI_API_KEY is also set in the environment")
        assert terminal.status() == 0
        assert [headers["Authorization"] for headers in model.headers] == ["Bearer none"]


def test_the_shop_and_its_material_are_asked_for_until_they_can_be_read(owner):
    assert "no articles or products to answer from" in deskwren("doctor").stdout
    Path("our faq.md").write_text("# Returns\n\nWithin 30 days.")
    with owner() as terminal:
        terminal.answers("Token")
        terminal.answers("Server", "none")
        terminal.answers("Connect a Shopify")
        terminal.answers("The shop's name", "Joe's #1 Tea")
        for zone in ("Berlin-ish", "Europe/Berlin"):
            terminal.answers("Time zone", zone)
        for hours in ("whenever", "9am-5pm Mon-Fri, Sun closed", "9am to 5pm weekdays"):
            terminal.answers("Opening hours", hours)
        terminal.sees("Fri 09:00-17:00; Sat closed")
        terminal.answers("Material", "nowhere.md")
        terminal.sees("There is no file")
        terminal.answers("Material", "our\\ faq.md")
        terminal.sees("Added 1 article")
        terminal.answers("Material")
        assert terminal.status() == 0
    saved = read_env_file(ENV)
    assert [saved[f"DESKWREN_{name}"] for name in ("SHOP_NAME", "TIMEZONE", "HOURS")] == [
        "Joe's #1 Tea",
        "Europe/Berlin",
        "9am to 5pm weekdays",
    ]
    assert "to answer from" not in deskwren("doctor").stdout


def test_stopping_midway_keeps_what_has_passed(owner):
    with owner() as terminal:
        terminal.answers("Token", TOKEN)
        terminal.sees("Server.*: ")
        terminal.interrupts()
        assert terminal.status() != 0
    assert read_env_file(ENV) == {"TELEGRAM_BOT_TOKEN": TOKEN}


def test_without_a_terminal_nothing_is_asked_or_written():
    done = deskwren("init", stdin=f"{TOKEN}\n", fails=True)
    [sentence] = done.stderr.splitlines()
    assert "needs a terminal" in sentence
    assert not ENV.exists()


@pytest.mark.parametrize("shape", ["gemini", "azure"])
def test_a_server_that_refuses_an_option_or_has_a_query_is_saved(owner, shape):
    with ModelDouble(shape=SHAPES[shape]) as model, owner() as terminal:
        terminal.answers("Token")
        terminal.answers("Server", model.url)
        terminal.answers("Key", KEY)
        terminal.answers("Model")
        terminal.answers("Connect a Shopify")
        terminal.skips_the_shop()
        assert terminal.status() == 0
    assert read_env_file(ENV)["OPENAI_BASE_URL"] == model.url
