"""What the owner is told, and what the customer still gets."""

import pytest

from tests.doubles import KEY, TOKEN, Answer
from tests.harness import AUTOMATIC, deskwren


def test_a_missing_token_is_named_before_anything_is_made(tmp_path):
    done = deskwren("run", fails=True)
    assert done.stderr.startswith("TELEGRAM_BOT_TOKEN is not set")
    assert list(tmp_path.iterdir()) == []


def test_a_refused_token_is_named_and_not_shown(telegram):
    done = deskwren("run", fails=True, TELEGRAM_BOT_TOKEN="42:not-the-token")
    assert "not-the-token" not in done.stderr
    assert done.stderr.splitlines()[-1:] == [
        "Telegram refused the bot's token: copy it again from @BotFather into TELEGRAM_BOT_TOKEN."
    ]


def test_a_token_revoked_while_running_stops_the_worker(shop):
    shop.telegram.fail("getUpdates", 401, "Unauthorized", times=None)
    worker = shop.spawn()
    assert worker.wait() == 1
    assert "refused the bot's token" in worker.log


def test_the_worker_waits_out_a_telegram_that_is_down_at_the_start(shop):
    shop.telegram.fail("getMe", 502, "Bad Gateway")
    shop.telegram.drop("getUpdates")
    assert shop.open().customer().says("/start").startswith("Hello")


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"OPENAI_API_KEY": "sk-wrong-key-123"}, "OPENAI_API_KEY"),
        ({"DESKWREN_MODEL": "typo"}, "DESKWREN_MODEL"),
    ],
)
def test_a_wrong_key_or_model_is_named_once_and_the_customer_is_answered(shop, model, variables, named):
    worker = shop.spawn(**variables)
    ana = shop.customer()
    ana.says("My order is 1042")
    reply = ana.says("What was my order number?")
    assert "1042" in reply
    assert AUTOMATIC in reply
    assert sum(named in line for line in worker.log.splitlines()) == 1


@pytest.mark.parametrize(
    "answer",
    [
        500,
        *(
            getattr(Answer, name)()
            for name in ("html", "not_json", "no_choices", "no_text", "error_with_200")
        ),
    ],
)
def test_a_failing_model_costs_the_customer_no_message(shop, model, answer):
    model.fail(answer, times=None)
    ana = shop.open().customer()
    assert AUTOMATIC in ana.says("My order is 1042")
    model.heal()
    ana.says("Well?")
    assert model.replies[-1].dialogue[0] == ("user", "My order is 1042")


def test_a_model_that_hangs_is_given_up_on(shop, model):
    with model.hold():
        assert AUTOMATIC in shop.open(model_seconds=0.2).customer().says("Hello there")


def test_even_debug_logs_hold_no_secret_and_no_customers_words(shop, model):
    model.fail(Answer(status=400, body='{"error": {"message": "cannot process: Zelda Quartz"}}'))
    # The SDK reads OPENAI_LOG while it is imported.
    shop.forks = False
    worker = shop.spawn(DESKWREN_LOG_LEVEL="debug", OPENAI_LOG="debug")
    zelda = shop.customer()
    zelda.says("I'm Zelda Quartz")
    zelda.says("Zelda again")
    worker.terminate()
    assert worker.wait() == 0
    assert "HTTP 400" in worker.log
    assert not any(secret in worker.log for secret in (KEY, TOKEN.partition(":")[2], "Zelda"))
