"""A first sync of a large Shopify store: the worker's peak memory, and how long customers wait meanwhile.

The store is the loopback double, with no throttling. Peak memory is read from /proc, so this needs Linux.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.databases import add_database_flags, scratch_database
from benchmarks.orders import print_table
from checks.common import bare_environment
from tests.doubles import TOKEN, TelegramDouble
from tests.doubles.shopify import ShopifyDouble, line

_QUIET_REPLIES = 10


def fill(shopify: ShopifyDouble, orders: int) -> None:
    lines, changed = [line("Mug"), line("Sencha", 2)], shopify.now(hours=1)
    for number in range(1_000_000, 1_000_000 + orders):
        name = f"#{number}"
        shopify.put_order(name, email=f"buyer{number}@example.org", lineItems=lines)
        shopify.ship(name, f"LP{number}DE")
        shopify.put_order(name, confirmationNumber=f"X{number}K", updatedAt=changed)
    for number in range(100):
        shopify.put_product(f"tea-{number}", updatedAt=changed)


def measure(orders: int, url: str, folder: Path, telegram: TelegramDouble, shopify: ShopifyDouble) -> None:
    fill(shopify, orders)
    variables = bare_environment() | shopify.variables
    variables |= {
        "PYTHONPATH": os.pathsep.join(sys.path),
        "DATABASE_URL": url,
        "TELEGRAM_API_URL": telegram.url,
        "TELEGRAM_BOT_TOKEN": TOKEN,
        "DESKWREN_BURST_SECONDS": "0",
        "DESKWREN_PACING": "false",
        "DESKWREN_TOKENIZER": "estimate",
    }
    command, log, chats = [sys.executable, "-m", "deskwren"], folder / "worker.log", count(555001)

    def reply_seconds() -> float:
        time.sleep(0.3)
        chat, started = next(chats), time.monotonic()
        telegram.say(chat, "Where is order 1000007? My email is buyer1000007@example.org")
        if "LP1000007DE" not in (reply := telegram.wait_for_texts(chat, 1, timeout=120)[0]):
            raise RuntimeError(f"The order was not told: {reply}")
        return time.monotonic() - started

    with log.open("wb") as output:
        worker = subprocess.Popen([*command, "run"], cwd=folder, env=variables, stderr=output)
    try:
        shopify.wait_until(lambda: len(shopify.requests) > 3, timeout=90)
        during = [reply_seconds()]
        while not re.search("Synced with|sync failed", log.read_text()):
            during.append(reply_seconds())
        if f"{orders:,} orders" not in log.read_text():
            raise RuntimeError(log.read_text())
        after = [reply_seconds() for _ in range(_QUIET_REPLIES)]
        peak = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker.pid}/status").read_text())[0]) * 1024
    finally:
        worker.terminate()
        worker.wait()
    first = len(shopify.requests)
    subprocess.run([*command, "sync"], cwd=folder, env=variables, check=True)
    print(f"{orders:,} orders in {first:,} requests. The worker's peak: {peak / 1e6:.0f} MB.")
    print(f"A sync with nothing new: {len(shopify.requests) - first} requests.")
    rows: list[list[object]] = [
        [title, len(waits), *(f"{pick(waits) * 1000:.0f} ms" for pick in (median, max))]
        for title, waits in (("During the sync", during), ("After it", after))
    ]
    print_table(["When", "Replies", "Median wait", "Longest"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000)
    add_database_flags(parser)
    options = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        scratch_database(options.database_url) as url,
        TelegramDouble() as telegram,
        ShopifyDouble() as shopify,
    ):
        measure(options.orders, url, Path(folder), telegram, shopify)


if __name__ == "__main__":
    main()
