"""What one edit costs in a long chat, and how long other chats wait during an edit, a link and a rebuild."""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from statistics import median

from benchmarks.bots import DESKWREN, Bot, print_table, wait_for
from benchmarks.databases import scratch_database
from benchmarks.traffic import echoing_model
from deskwren.memory import edits
from deskwren.memory.recorder import Recorder
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.store import Store

SIZES = (2_000, 20_000)
LISTS = 110
_EDITS = 9
_OWNER, _CUSTOMER, _NEWCOMER, _OTHERS = 900, 901, 902, 700_000
_RECORDER = Recorder()


def talk(messages: int) -> list[str]:
    """The customer and the bot take turns, and one message in ten gives an order."""
    return [
        f"My order is {100_000 + number}"
        if number % 10 == 0
        else f"The green lamp comes in size {number % 7}"
        for number in range(messages)
    ]


def lists(how_many: int) -> list[str]:
    """Messages near Telegram's length limit, each followed by the bot's reply."""
    numbers = count(5_000_000)
    pasted = ("My orders are " + ", ".join(str(next(numbers)) for _ in range(440)) for _ in range(how_many))
    return [line for one in pasted for line in (one, "Noted.")]


def fill(store: Store, chat: str, lines: Sequence[str], start: datetime) -> None:
    """Store the messages, with each one's position as its source id."""
    messages = [
        Message(Role.CUSTOMER, line, start + timedelta(milliseconds=number), source=f"{chat}:{number}")
        for number, line in enumerate(lines)
    ]
    messages[1::2] = [
        replace(one, role=Role.AGENT, marks=frozenset({Mark.AUTOMATIC})) for one in messages[1::2]
    ]
    prepared = _RECORDER.prepare(messages, [])
    for first in range(0, len(prepared), 50):
        with store.writing() as tx:
            _RECORDER.insert_all(tx, chat, prepared[first : first + 50], None)


def edit_milliseconds(store: Store, number: int, wording: str) -> float:
    seconds = []
    for attempt in range(_EDITS):
        started = time.process_time()
        with store.writing() as tx:
            if not edits.edit(tx, _RECORDER, "1", f"1:{number}", wording.format(attempt)):
                raise RuntimeError(f"Message {number} was not edited.")
        seconds.append(time.process_time() - started)
    return median(seconds) * 1000


def costs(beside: str | None, size: int) -> dict[str, float]:
    order, remark, long_ago = "My order is 99000{}", "hello, take {}", datetime(2024, 1, 1, tzinfo=UTC)
    pasted = lists(LISTS * size // SIZES[-1])
    with scratch_database(beside) as url, Store.open(url) as store:
        fill(store, "1", talk(size), long_ago)
        measured = {
            "An old message with an order": edit_milliseconds(store, 10, order),
            "An old message with no fact": edit_milliseconds(store, 42, remark),
            "A new message with an order": edit_milliseconds(store, size - 10, order),
            "A new message with no fact": edit_milliseconds(store, size - 2, remark),
        }
    with scratch_database(beside) as url, Store.open(url) as store:
        fill(store, "1", ["hello", "Hello.", *pasted, "hello", "Hello."], long_ago)
        measured[f'"hello" before {LISTS // 10} or {LISTS} lists'] = edit_milliseconds(store, 0, remark)
        measured['"hello" after them'] = edit_milliseconds(store, len(pasted) + 2, remark)
    return measured


def longest_wait(bot: Bot, others: Iterator[int], finished: Callable[[], object]) -> tuple[str, str]:
    """New customers write one after another until the work is finished. Also return the work's duration."""
    started, waits = time.monotonic(), list[float]()
    while not (waits and finished()):
        if time.monotonic() - started > 600:
            raise RuntimeError(f"The work never finished:\n{bot.processes[0].log}")
        other, asked = next(others), time.monotonic()
        bot.telegram.say(other, "Where is my order?")
        if not wait_for(lambda other=other: bot.telegram.texts(other), 120):
            raise RuntimeError(f"Chat {other} was not answered:\n{bot.processes[0].log}")
        waits.append(bot.telegram.sent_at(other)[0] - asked)
    return f"{max(waits):.2f} s", f"{time.monotonic() - started:.1f} s"


def waits(beside: str | None) -> Iterator[tuple[str, str, str]]:
    with scratch_database(beside) as url, Store.open(url) as store, echoing_model():
        variables = {"DATABASE_URL": url, "DESKWREN_ADMINS": str(_OWNER)}
        with Bot(DESKWREN, **variables) as bot:
            telegram, others, chat = bot.telegram, count(_OTHERS), str(_CUSTOMER)
            hello = telegram.say(_CUSTOMER, "hello")
            wait_for(lambda: telegram.texts(_CUSTOMER), 60)
            fill(store, chat, [*lists(LISTS), *talk(SIZES[-1])], datetime.now(UTC))
            fill(store, "crm:1", [*talk(SIZES[-1]), *lists(LISTS)], datetime(2024, 1, 1, tzinfo=UTC))

            def edited() -> bool:
                with store.reading() as tx:
                    return bool(tx.revisions.latest(chat, 1))

            until = time.monotonic() + 3
            yield "Nothing", *longest_wait(bot, others, lambda: time.monotonic() > until)
            telegram.edit(hello, "hello there")
            yield "An edit", *longest_wait(bot, others, edited)
            telegram.say(_OWNER, f"/link crm:1 {_NEWCOMER}")
            yield "`/link`", *longest_wait(bot, others, lambda: telegram.texts(_OWNER))
            command = [sys.executable, "-m", "deskwren", "rebuild", chat]
            with subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL) as rebuild:
                yield "`rebuild`", *longest_wait(bot, others, lambda: rebuild.poll() is not None)
            with store.reading() as tx:
                if rebuild.returncode or tx.messages.count(str(_NEWCOMER)) != SIZES[-1] + 2 * LISTS:
                    raise RuntimeError("The link or the rebuild failed.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database-url", help="scratch databases are made beside this one (default: SQLite)")
    beside = parser.parse_args().database_url
    short, long = (costs(beside, size) for size in SIZES)
    print_table(
        ["CPU of one edit", *(f"{size:,} messages" for size in SIZES), "Ratio"],
        [
            (one, f"{short[one]:.1f} ms", f"{long[one]:.1f} ms", f"{long[one] / short[one]:.2f}")
            for one in short
        ],
    )
    print()
    print_table(["During", "Longest wait of another chat", "It took"], waits(beside))


if __name__ == "__main__":
    main()
