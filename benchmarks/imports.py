"""How fast deskwren imports, beside seeding the peer; how that grows; its memory; and a worker's replies."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

from benchmarks import conversations
from benchmarks.conversations import Conversation
from benchmarks.peer import Peer
from benchmarks.script import Script
from benchmarks.sides import scripted_model
from deskwren.config.settings import Settings
from deskwren.transcripts.importer import Importer
from deskwren_storage.store import Store
from tests.doubles import ModelDouble, TelegramDouble
from tests.harness import Clock, Shop
from tests.harness.command import COMMAND

MESSAGES_A_CHAT = 2 * conversations.TURNS
ROUNDS = 3
_WARMING_CHATS = 2
_SPEED_CHATS = 40
_FIRST_SECOND = 1_700_000_000
# A child starts out with its parent's peak memory, so a small process starts the one that is measured.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def write_account(
    path: Path, chats: Iterable[Iterable[Conversation]], most_bytes: float = float("inf")
) -> int:
    """Write a Telegram account export as Telegram Desktop lays it out, and count its messages."""
    written = 0
    with path.open("wb") as file:
        file.write(b'{"personal_information": {"user_id": 1}, "chats": {"list": [')
        for number, parts in enumerate(chats):
            customer = 1_000_000 + number
            head = f'{{"name": "Customer", "type": "personal_chat", "id": {customer}, "messages": ['
            file.write((b"," if number else b"") + head.encode())
            for position, message in enumerate(_messages(customer, parts)):
                file.write((b",\n" if position else b"") + json.dumps(message, indent=5).encode())
                written += 1
            file.write(b"]}")
            if file.tell() >= most_bytes:
                break
        file.write(b"]}}")
    return written


def _messages(customer: int, parts: Iterable[Conversation]) -> Iterator[dict[str, object]]:
    texts = (text for part in parts for turn in part.turns for text in (turn.customer, turn.agent))
    for number, text in enumerate(texts):
        second = _FIRST_SECOND + 37 * number
        yield {
            "id": number + 1,
            "type": "message",
            "date": f"{datetime.fromtimestamp(second, UTC):%Y-%m-%dT%H:%M:%S}",
            "date_unixtime": str(second),
            "from": "Shop" if number % 2 else "Customer",
            "from_id": "user1" if number % 2 else f"user{customer}",
            "text": text,
            "text_entities": [{"type": "plain", "text": text}],
        }


def _a_chat_each(chosen: Sequence[Conversation], chats: int | None) -> Iterator[list[Conversation]]:
    return ([one] for one in islice(cycle(chosen), chats))


def _import_seconds(chats: Iterable[Iterable[Conversation]]) -> float:
    """From the export on disk to a new database on disk."""
    with TemporaryDirectory() as folder, Store.open(f"sqlite:///{folder}/desk.db") as store:
        path = Path(folder, "result.json")
        messages = write_account(path, chats)
        started = perf_counter()
        report = Importer(store, Settings.load()).run([path])
        seconds = perf_counter() - started
    if report.added != messages:
        raise RuntimeError(f"Only {report.added} of {messages} messages were imported.")
    return seconds


def _medians(*timers: Callable[[], float]) -> list[float]:
    """The sides run alternately, so that a busy machine slows them equally."""
    rounds = [[timer() for timer in timers] for _ in range(ROUNDS)]
    return [median(timings) for timings in zip(*rounds, strict=True)]


def _seeding_seconds(model: ModelDouble, chosen: Sequence[Conversation], *, entities: bool) -> float:
    script, peer = Script(model), Peer(Settings.load())
    started = perf_counter()
    for chat, conversation in enumerate(chosen):
        for turn in conversation.turns:
            script.cue(conversation, turn)
            if entities:
                # LangChain finds entities when memory is loaded; `save_context` describes only those.
                peer.memory(str(chat)).load_memory_variables({"input": turn.customer})
            peer.remember(str(chat), turn.customer, turn.agent)
    return perf_counter() - started


def speed(model: ModelDouble, chosen: Sequence[Conversation]) -> None:
    # Both sides compile patterns and load modules on first use, which a real import pays only once.
    _import_seconds(_a_chat_each(chosen, _WARMING_CHATS))
    _seeding_seconds(model, chosen[:_WARMING_CHATS], entities=True)
    chosen = list(islice(cycle(chosen), _SPEED_CHATS))
    messages = len(chosen) * MESSAGES_A_CHAT
    ours, both, alone = _medians(
        lambda: _import_seconds(_a_chat_each(chosen, len(chosen))),
        lambda: _seeding_seconds(model, chosen, entities=True),
        lambda: _seeding_seconds(model, chosen, entities=False),
    )
    print(f"| {messages:,} messages | Messages a second | deskwren's lead |\n| --- | ---: | ---: |")
    print(f"| deskwren | {messages / ours:,.0f} | |")
    for title, theirs in (("filling both memories", both), ("`save_context` alone: no entities", alone)):
        print(f"| LangChain, {title} | {messages / theirs:,.0f} | {theirs / ours:.1f} |")


def growth(model: ModelDouble, chosen: Sequence[Conversation]) -> None:
    _import_seconds(_a_chat_each(chosen, len(chosen)))
    sizes = (20, 200)
    shapes = {
        "Many chats": lambda size: _import_seconds(_a_chat_each(chosen, size)),
        "One chat": lambda size: _import_seconds([islice(cycle(chosen), size)]),
    }
    print(f"| Input | {' | '.join(f'{size * MESSAGES_A_CHAT:,} messages' for size in sizes)} | Ratio |")
    print("| --- | ---: | ---: | ---: |")
    for title, timer in shapes.items():
        small, large = _medians(*(partial(timer, size) for size in sizes))
        print(f"| {title} | {small:.2f} s | {large:.2f} s | {large / small:.1f} |")


def memory(model: ModelDouble, chosen: Sequence[Conversation]) -> None:
    """The command as a process, on 500 MB, while a worker on the same database answers customers."""
    with TemporaryDirectory() as name, TelegramDouble() as telegram:
        folder, clock = Path(name), Clock()
        path, url = folder / "result.json", f"sqlite:///{folder / 'desk.db'}"
        messages = write_account(path, _a_chat_each(chosen, None), 500e6)
        with Store.open(url, clock) as store, Shop(telegram, store, clock, folder) as shop:
            shop.spawn(DATABASE_URL=url, TELEGRAM_API_URL=telegram.url)
            shop.wait_until(lambda: telegram.polling)
            waits = _waits(shop)
            idle, busy, started = list(islice(waits, 20)), [], perf_counter()
            command = [sys.executable, "-c", _PEAK, *COMMAND, "import-transcript", str(path)]
            with subprocess.Popen(
                command, env=os.environ | {"DATABASE_URL": url}, stdout=subprocess.PIPE
            ) as process:
                while process.poll() is None:
                    wait = next(waits)
                    with store.reading() as tx:
                        # Reading the file takes no lock, so waits measured meanwhile would be too short.
                        busy += [wait] * tx.imports.exists(1)
                peak_bytes = int(process.stdout.read()) * (1 if sys.platform == "darwin" else 1024)
            seconds = perf_counter() - started
            with store.reading() as tx:
                if (stored := tx.imports.all()[0].messages) != messages:
                    raise RuntimeError(f"Only {stored} of {messages} messages were imported.")
        print(
            f"{path.stat().st_size / 1e6:.0f} MB, {messages:,} messages: "
            f"{seconds:.0f} s, {peak_bytes / 1e6:.0f} MB at most.\n"
        )
    print(
        "| A worker's replies | Count | Median | 95th percentile | Longest |"
        "\n| --- | ---: | ---: | ---: | ---: |"
    )
    for title, timings in (("No import", idle), ("While the import stores", busy)):
        figures = (median(timings), quantiles(timings, n=20, method="inclusive")[-1], max(timings))
        print(f"| {title} | {len(timings)} | {' | '.join(f'{one * 1000:.0f} ms' for one in figures)} |")


def _waits(shop: Shop) -> Iterator[float]:
    for number in count():
        started = perf_counter()
        shop.customer().says(f"Where is order {40000 + number}?")
        yield perf_counter() - started
        sleep(0.25)


PARTS = {part.__name__: part for part in (speed, growth, memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=conversations.DEFAULT_FOLDER)
    parser.add_argument("--only", choices=PARTS, help="one of the measurements")
    arguments = parser.parse_args()
    chosen = conversations.load(arguments.folder, 10)
    for name in [arguments.only] if arguments.only else PARTS:
        with scripted_model() as model:
            PARTS[name](model, chosen)
        print(flush=True)


if __name__ == "__main__":
    main()
