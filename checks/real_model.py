"""One conversation through the worker, with the real model at OPENAI_BASE_URL.

It checks the calls, not the wording. Telegram is a double, and a relay records what the model is asked.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from checks.common import expect, worker
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import one_line
from deskwren_storage.store import Store
from tests.doubles import Call, TelegramDouble
from tests.doubles.double import Double
from tests.doubles.server import Response
from tests.harness.command import COMMAND

CUSTOMER = 555001
PATIENCE_SECONDS = 180
FACTS = ("Maria Chen", "2023ABCD", "maria@example.org")
OPENING = "Hi, I'm Maria Chen. My order 2023ABCD is late, and my email is maria@example.org"
SMALL_TALK = ("It is a green desk lamp for my sister.", "Her birthday is on Friday. Can it arrive by then?")
QUESTION = "What was my order number?"


@dataclass(frozen=True)
class Exchange:
    call: Call
    answer: str

    @property
    def is_reply(self):
        return self.call.dialogue[-1][1] in (OPENING, *SMALL_TALK, QUESTION)


class Relay(Double):
    """Passes requests on unchanged, and keeps those that the model answered."""

    def __init__(self, base_url):
        super().__init__()
        self._base_url = base_url
        self.exchanges = []

    def _respond(self, request):
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type")}
        onward = Request(self._base_url + request.path, request.body, headers)
        try:
            with urlopen(onward, timeout=PATIENCE_SECONDS) as response:
                body = response.read().decode()
        except HTTPError as error:
            return Response(error.code, error.read().decode())
        except OSError:
            return None
        answer = json.loads(body)["choices"][0]["message"]["content"] or ""
        self.exchanges.append(Exchange(Call(json.loads(request.body), len(self.exchanges) + 1), answer))
        return Response(200, body)


def converse(telegram, relay, store):
    def say(text):
        before = len(telegram.texts(CUSTOMER))
        telegram.say(CUSTOMER, text)
        reply = telegram.wait_for_texts(CUSTOMER, before + 1, timeout=PATIENCE_SECONDS)[before]
        print(f"you> {text}\nbot> {one_line(reply)}")
        asked = [each for each in relay.exchanges if each.call.dialogue[-1][1] == text]
        expect([each.answer.strip() for each in asked] == [reply], "one model call gave that reply")
        return asked[0].call

    def summary():
        with store.reading() as tx:
            return tx.summaries.get(str(CUSTOMER)).text

    for text in (OPENING, *SMALL_TALK):
        say(text)
    telegram.wait_until(summary, timeout=PATIENCE_SECONDS)
    prompt = say(QUESTION)
    print(f"summary> {one_line(summary())}")

    # A summary may be shortened, and a newer one may be stored while the question is being answered.
    summaries = [one_line(each.answer)[:40] for each in relay.exchanges if not each.is_reply]
    expect(any(text and text in prompt.system for text in summaries), "the last prompt has the summary")
    expect(("user", OPENING) not in prompt.dialogue, "the first message has left the buffer")
    expect(all(f": {value} (" in prompt.system for value in FACTS), "the last prompt has all three facts")


def check_usage(path):
    with closing(sqlite3.connect(path)) as database:
        rows = database.execute("SELECT purpose, prompt_tokens, completion_tokens FROM usage").fetchall()
    print(f"usage> {rows}")
    purposes = [purpose for purpose, *_ in rows]
    expect(purposes.count("reply") == len(SMALL_TALK) + 2, "each reply's usage is recorded")
    expect("summary" in purposes, "the summary's usage is recorded")


def main():
    settings = Settings.load()
    if not settings.openai_base_url:
        sys.exit("There is no model to check: set OPENAI_BASE_URL and DESKWREN_MODEL.")
    with (
        tempfile.TemporaryDirectory() as folder,
        TelegramDouble() as telegram,
        Relay(settings.openai_base_url) as relay,
        Store.open(url := f"sqlite:///{Path(folder) / 'desk.db'}") as store,
    ):
        variables = {
            "DATABASE_URL": url,
            "OPENAI_BASE_URL": relay.url,
            "OPENAI_API_KEY": settings.openai_api_key.get_secret_value() if settings.openai_api_key else "",
            "DESKWREN_MODEL": settings.model,
            "DESKWREN_MEMORY_MODEL": settings.memory_model or "",
            "DESKWREN_TOKENIZER": settings.tokenizer or "",
            "DESKWREN_MODEL_SECONDS": str(PATIENCE_SECONDS),
            "DESKWREN_REPLY_TOKENS": "40",
            "DESKWREN_BUFFER_TOKENS": "80",
        }
        with worker(COMMAND, Path(folder), telegram, variables):
            converse(telegram, relay, store)
        check_usage(Path(folder) / "desk.db")


if __name__ == "__main__":
    try:
        main()
    except DeskwrenError as error:
        sys.exit(str(error))
