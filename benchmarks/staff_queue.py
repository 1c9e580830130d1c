"""Many customers ask for a person at once, while another is talking to staff. It runs at Telegram's pace."""

import argparse
import re
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.databases import add_database_flags, scratch_database
from tests.doubles import TOKEN, TelegramDouble
from tests.doubles.flood import GROUP_PER_MINUTE
from tests.harness.workers import WorkerProcess

GROUP, CLERK, LIVE, FIRST_CHAT = -100500, 901, 444001, 555001
_LINE_EVERY_SECONDS = 20


def wait_for(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return bool(condition())


def posts(telegram: TelegramDouble) -> list[tuple[float, str]]:
    return list(zip(telegram.sent_at(GROUP), telegram.texts(GROUP), strict=False))


def cards(telegram: TelegramDouble) -> list[tuple[float, int]]:
    """When each card arrived, and its case's number. The live conversation's is left out."""
    found = ((at, re.search(r"^Case (\d+):", text, re.MULTILINE)) for at, text in posts(telegram))
    return [(at, int(case[1])) for at, case in found if case][1:]


def start_conversation(telegram: TelegramDouble) -> None:
    telegram.say(LIVE, "/human my lamp hums")
    wait_for(lambda: posts(telegram), 30)
    [thread] = telegram.topics(GROUP)
    telegram.say_in_topic(CLERK, GROUP, thread, "Which lamp is it?")
    if not wait_for(lambda: telegram.calls("editMessageText"), 30):
        raise RuntimeError("Staff's answer did not reach the card.")


def measure(options: argparse.Namespace, stack: ExitStack) -> list[object]:
    telegram = stack.enter_context(TelegramDouble())
    telegram.forum(GROUP)
    telegram.enforce_flood_limits = True
    folder = Path(stack.enter_context(TemporaryDirectory()))
    variables = {
        "TELEGRAM_API_URL": telegram.url,
        "TELEGRAM_BOT_TOKEN": TOKEN,
        "DATABASE_URL": stack.enter_context(scratch_database(options.database_url)),
        "DESKWREN_STAFF_GROUP": str(GROUP),
        "DESKWREN_TOKENIZER": "estimate",
    }

    def start(name: str) -> WorkerProcess:
        process = WorkerProcess(folder / f"{name}.log", variables)
        stack.callback(process.kill)
        return process

    workers = []
    for number in range(options.workers):
        workers.append(start(str(number)))
        wait_for(lambda: "Serving @" in workers[-1].log, 120)
    start_conversation(telegram)
    started = time.monotonic()
    for chat in range(FIRST_CHAT, FIRST_CHAT + options.customers):
        telegram.say(chat, "/human my parcel is late")

    written: dict[str, float] = {}
    while not wait_for(lambda: len(cards(telegram)) >= options.customers, _LINE_EVERY_SECONDS):
        if len(written) > options.customers:
            raise RuntimeError(f"The cards have stopped:\n{workers[0].log}")
        line = f"It hums at setting {len(written)}."
        written[line] = time.monotonic()
        telegram.say(LIVE, line)
        if options.kill and len(written) == 2:
            workers[0].kill()
            workers[0] = start("restarted")
    wait_for(lambda: all(any(line in text for _, text in posts(telegram)) for line in written), 30)

    waits = [
        next(at for at, text in posts(telegram) if line in text) - sent for line, sent in written.items()
    ]
    numbers, last = [number for _, number in cards(telegram)], cards(telegram)[-1][0]
    allowed = sum(started < at <= last for at, _ in posts(telegram)) * 60 / GROUP_PER_MINUTE
    return [
        *(len(waits), f"{median(waits):.1f} s", f"{max(waits):.1f} s"),
        *(len(numbers), "yes" if numbers == sorted(set(numbers)) else "no"),
        *(f"{last - started:.0f} s", f"{allowed:.0f} s", f"{(last - started) / allowed:.2f}"),
        len(telegram.attempts("sendMessage")) - len(telegram.calls("sendMessage")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--customers", type=int, default=50, help="at least 10")
    parser.add_argument("--kill", action="store_true", help="kill and restart the polling worker once")
    add_database_flags(parser)
    with ExitStack() as stack:
        row = measure(parser.parse_args(), stack)
    header = ["Live lines", "Median wait", "Longest wait", "Cards", "In order", "Last card"]
    for title, figure in zip([*header, "At 20 a minute", "Ratio", "Refused sends"], row, strict=True):
        print(f"{title}: {figure}")


if __name__ == "__main__":
    main()
