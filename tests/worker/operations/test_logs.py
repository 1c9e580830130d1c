import json
import logging
import re

import pytest

from deskwren.config.settings import Settings
from deskwren.telemetry.logs import configure_logging
from tests.doubles import KEY, TOKEN


def test_a_turn_is_followed_from_the_inbox_to_its_send_in_json(shop, model):
    worker = shop.spawn(DESKWREN_LOG_FORMAT="JSON", DESKWREN_LOG_LEVEL="debug")
    shop.wait_until(lambda: "Serving @" in worker.log)
    customers = [shop.customer() for _ in range(5)]
    with model.hold() as gate:
        for customer in customers:
            customer.writes("Zelda here, about my parcel")
        gate.wait_arrived(5)
    shop.wait_until(lambda: worker.log.count('"outcome": "sent"') == 5)
    lines = [json.loads(line) for line in worker.log.splitlines()]
    turns = {line["chat"]: line for line in lines if line.get("event") == "turn"}
    assert set(turns) == {customer.chat for customer in customers}
    for chat, turn in turns.items():
        story = {line["event"]: line for line in lines if line.get("turn") == turn["turn"]}
        assert set(story) == {"model_call", "turn", "send"}
        assert story["send"]["chat"] == chat
        assert (turn["level"], turn["outcome"]) == ("info", "done")
        assert turn["seconds"] >= story["model_call"]["seconds"] > 0
    assert not any(secret in worker.log for secret in (KEY, TOKEN, "Zelda"))


def test_text_has_one_line_a_turn_and_a_failed_send_names_its_turn(shop):
    shop.telegram.fail("sendMessage", 403, "Forbidden: bot was blocked by the user")
    worker, ana = shop.spawn(), shop.customer()
    ana.writes("Hello")
    shop.wait_until(lambda: "set aside" in worker.log)
    [turn] = re.findall(rf"INFO (\[turn \d+\]) Chat {ana.chat}: done in [\d.]+ s\.", worker.log)
    assert f"WARNING {turn} A message for chat {ana.chat} is set aside" in worker.log
    assert worker.log.count("[turn") == 2


@pytest.fixture
def log(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    yield logging.getLogger("deskwren.test")
    logging.getLogger("deskwren").setLevel(logging.NOTSET)


@pytest.mark.parametrize("log_format", ["text", "json"])
@pytest.mark.parametrize(
    ("url", "also"),
    [
        ("postgresql://shop:xyzzy%22%C3%A9@db/shop", 'xyzzy"é'),
        ("postgresql://db/shop?password=xyzzy99&sslmode=require", "xyzzy99"),
        ("postgresql://shop:xyzzy@[db/shop", ""),
    ],
)
def test_the_databases_password_is_hidden(log, capsys, log_format, url, also):
    configure_logging(Settings(database_url=url, log_format=log_format), timestamps=True)
    log.warning("Cannot reach %s %s", url, also)
    said = capsys.readouterr().err
    assert "[secret]" in said
    assert "xyzzy" not in said


@pytest.mark.parametrize("log_format", ["text", "json"])
def test_an_unexpected_error_is_placed_and_not_quoted(log, capsys, log_format):
    configure_logging(Settings(log_format=log_format), timestamps=True)
    try:
        int("Zelda")
    except ValueError as error:
        log.exception("A task failed with %r", error)
    [line] = capsys.readouterr().err.splitlines()
    assert "ValueError at test_logs.py" in line
    assert "Zelda" not in line


def test_the_embedding_servers_key_and_password_are_hidden(log, capsys):
    settings = Settings(embedding_api_key="xyzzy-key", embedding_base_url="http://shop:xyzzy99@127.0.0.1/v1")
    configure_logging(settings, timestamps=False)
    log.warning("Refused xyzzy-key and xyzzy99")
    assert capsys.readouterr().err == "Refused [secret] and [secret]\n"
