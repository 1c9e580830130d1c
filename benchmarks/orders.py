"""Peak memory and the longest write of large loads, and how long a worker's customers wait meanwhile."""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.databases import add_database_flags, scratch_database
from tests.doubles import TelegramDouble
from tests.doubles.telegram import TOKEN
from tests.harness.workers import WorkerProcess

_ROOT = Path(__file__).resolve().parents[1]
_ADMIN, _FIRST_CHAT = 333001, 555001
_USERS_SETTINGS = ("DESKWREN_", "OPENAI_", "TELEGRAM_", "DATABASE_URL")
_TELEGRAM_ORDERS = 250_000
"""A bot can download at most 20 MB."""
_CAP_BYTES = 512 * 2**20

# Runs the command line of whichever checkout is on the path, and prints what it cost.
_MEASURED = """
import contextlib, json, resource, runpy, sys, time
if cap := int(sys.argv.pop(1)):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
from deskwren_storage.store import Store
writing, longest = Store.writing, 0

@contextlib.contextmanager
def timed(store):
    global longest
    with writing(store) as tx:
        started = time.monotonic()
        yield tx
    longest = max(longest, time.monotonic() - started)

Store.writing = timed
try:
    runpy.run_module("deskwren", run_name="__main__")
finally:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([peak, usage.ru_utime + usage.ru_stime, longest]))
"""


def write_orders(path: Path, orders: int, items: tuple[str, ...] = ("Mug; Lid",)) -> Path:
    """The rows of an order with several items are placed as far apart as possible."""
    with path.open("w", encoding="utf-8") as file:
        file.write("order,email,status,items,total,tracking\n")
        for item in items:
            for step in range(orders):
                number = 1_000_000 + step * 7919 % orders
                file.write(f"{number},buyer{number}@example.org,shipped,{item},44.50,LP{number}00DE\n")
    return path


def write_articles(folder: Path) -> Path:
    """A table of 5,000 questions, and two articles near the limit of 500 kB."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=6)) for _ in range(5000)]

    def sentence() -> str:
        return " ".join(chance.choices(words, k=10))

    folder.mkdir()
    rows = (f"{sentence()}?,{sentence()}.\n" for _ in range(5000))
    (folder / "faq.csv").write_text("question,answer\n" + "".join(rows), encoding="utf-8")
    for name in ("terms.md", "manual.md"):
        (folder / name).write_text("".join(f"{sentence()}. " for _ in range(6800)), encoding="utf-8")
    return folder


def start(checkout: Path, url: str, *arguments: object, cap: int = 0) -> subprocess.Popen[str]:
    path = os.pathsep.join(str(checkout / part) for part in ("bot", "storage", "prompts"))
    return subprocess.Popen(
        [sys.executable, "-c", _MEASURED, str(cap), *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": path, "DATABASE_URL": url},
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )


def print_table(header: list[str], rows: list[list[object]]) -> None:
    print(*(f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)), sep="\n")


def memory(options: argparse.Namespace, folder: Path) -> None:
    orders = options.orders
    whole = write_orders(folder / "whole.csv", orders)
    apart = write_orders(folder / "apart.csv", orders, ("Mug", "Lid"))
    loads = [
        (f"{orders:,} orders in {whole.stat().st_size / 1e6:.0f} MB", [whole], 0),
        ("Then two rows each, far apart, with `--replace`", [apart, "--replace"], 0),
        ("Then the first again, under a 512 MB address-space cap", [whole], _CAP_BYTES),
    ]
    rows = []
    for checkout in filter(None, (_ROOT, options.beside)):
        with scratch_database(options.database_url) as url:
            for title, arguments, cap in loads:
                with start(checkout, url, "orders", "load", *arguments, cap=cap) as process:
                    output = process.communicate()[0]
                figures = ["failed", "", ""]
                if f"the shop now has {orders:,}." in output:
                    peak, cpu, longest = json.loads(output.splitlines()[-1])
                    figures = [f"{peak / 1e6:.0f} MB", f"{cpu:.0f} s", f"{longest * 1000:.0f} ms"]
                rows.append([title, "this" if checkout == _ROOT else checkout.name, *figures])
    print_table(["Load", "Checkout", "Peak memory", "CPU", "Longest write"], rows)


def waits(options: argparse.Namespace, folder: Path) -> None:
    """The worker has no model, so the waits include no model time."""
    orders = write_orders(folder / "orders.csv", options.orders)
    upload = write_orders(folder / "upload.csv", min(options.orders, _TELEGRAM_ORDERS))
    articles, chats, rows = write_articles(folder / "articles"), count(_FIRST_CHAT), []
    with scratch_database(options.database_url) as url, TelegramDouble() as telegram, ExitStack() as stack:
        variables = {
            "DATABASE_URL": url,
            "TELEGRAM_API_URL": telegram.url,
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "DESKWREN_ADMINS": str(_ADMIN),
            "DESKWREN_BURST_SECONDS": "0",
            "DESKWREN_PACING": "false",
            "DESKWREN_TOKENIZER": "estimate",
        }
        for number in range(options.workers):
            stack.callback(WorkerProcess(folder / f"worker-{number}.log", variables).stop)

        def reply_seconds() -> float:
            chat, started = next(chats), time.monotonic()
            telegram.say(chat, "Where is order 1000007? My email is buyer1000007@example.org")
            telegram.wait_for_texts(chat, 1, timeout=120)
            return time.monotonic() - started

        def replies(is_done: Callable[[], object]) -> Iterator[float]:
            while not is_done():
                yield reply_seconds()
                time.sleep(0.2)

        def measure(title: str, is_done: Callable[[], object]) -> None:
            seconds = list(replies(is_done))
            rows.append([title, len(seconds), *(f"{pick(seconds) * 1000:.0f} ms" for pick in (median, max))])

        def by_command(title: str, *arguments: object) -> None:
            with start(_ROOT, url, *arguments) as process:
                measure(title, lambda: process.poll() is not None)
            if process.returncode:
                raise RuntimeError(f"{title} failed.")

        def answers() -> list[str]:
            """In a long run the admin is also reminded of cases, under the customer's name."""
            return [text for text in telegram.texts(_ADMIN) if not text.startswith("Customer · ")]

        def by_upload(caption: str, path: Path) -> None:
            earlier = len(answers())
            telegram.say(_ADMIN, None, caption=caption, document=telegram.file(path.read_bytes(), path.name))
            measure(f"`{caption}` in Telegram", lambda: answers()[earlier:])
            if not (answer := answers()[earlier]).startswith(("Loaded", "Added")):
                raise RuntimeError(f"{caption} failed: {answer}")

        reply_seconds()
        quiet_until = time.monotonic() + 3
        measure("Nothing", lambda: time.monotonic() > quiet_until)
        by_command("`orders load`", "orders", "load", orders)
        by_command("`orders load --replace`", "orders", "load", orders, "--replace")
        by_upload("/orders", upload)
        by_command("`articles add`", "articles", "add", articles)
        by_upload("/articles", articles / "faq.csv")
        by_upload("/articles", articles / "manual.md")
    print_table(["While loading", "Replies", "Median wait", "Longest"], rows)


def main() -> None:
    parts = {part.__name__: part for part in (memory, waits)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "beside",
        nargs="?",
        type=lambda path: Path(path).resolve(),
        help="another checkout, to compare memory",
    )
    parser.add_argument("--orders", type=int, default=500_000)
    parser.add_argument("--only", choices=parts, help="one of the measurements")
    add_database_flags(parser)
    options = parser.parse_args()
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_USERS_SETTINGS)}
    for name in [options.only] if options.only else parts:
        with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, kept, clear=True):
            parts[name](options, Path(folder))
        print(flush=True)


if __name__ == "__main__":
    main()
