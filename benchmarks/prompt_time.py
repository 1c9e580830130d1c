"""The time to build a prompt in a chat of 10,000 messages, against one of 1,000."""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.conversations import DEFAULT_FOLDER, SOURCES
from deskwren import Memory
from deskwren.config.settings import Settings
from deskwren.llm.tokens import load_counter
from deskwren.memory.service import MemoryService
from deskwren.turn.burst import Burst
from deskwren.turn.context import TurnContext
from deskwren.turn.prompt import PromptBuilder
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store

SIZES = (1_000, 10_000)
ROUNDS = 200
FIRST = "If I am out, leave it with the beekeeper next door."
RARE = "What did I say about the beekeeper?"


def long_chat(stack: ExitStack, messages: list[Message]) -> dict[str, Callable[[str], str]]:
    """Store the messages, and return two functions that each build a prompt and return its text."""
    url = f"sqlite:///{stack.enter_context(TemporaryDirectory())}/chat.db"
    # With no model, no summary is written during the measurement.
    settings = Settings(database_url=url, tokenizer="estimate")
    counter = load_counter(settings)
    service, builder = MemoryService(settings, counter), PromptBuilder("", counter, settings.prompt_tokens)
    store = stack.enter_context(Store.open(url))
    memory = Memory(store, settings, "1")
    with store.writing() as tx:
        for message in messages:
            service.recorder.append(tx, "1", message)

    def worker(text: str) -> str:
        burst = [Message(Role.CUSTOMER, text)]
        with store.reading() as tx:
            context = service.context(tx, "1", burst)
        return str(builder.build(TurnContext(Burst("", burst), context, datetime.now(UTC))).messages)

    return {"Worker": worker, "Library": lambda text: str(memory.load_memory_variables({"input": text}))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DEFAULT_FOLDER)
    path = parser.parse_args().folder / SOURCES["ABCD"]
    if not path.is_file():
        parser.error(f"{path} is missing: name the folder that holds the benchmarks' data.")
    chats = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    said = [Message(Role(one["role"]), one["text"]) for chat in chats for one in chat["messages"]]
    typed = [one.text for one in said if one.role is Role.CUSTOMER][-ROUNDS:]
    questions = {"Customers' own": typed, "A rare word": [RARE], "Position": ["What did I ask first?"]}

    with ExitStack() as stack:
        # Both chats end alike, so that their buffers cost the same.
        longest = list(islice(cycle(said), max(SIZES)))
        paths = {
            size: long_chat(stack, [Message(Role.CUSTOMER, FIRST), *longest[1 - size :]]) for size in SIZES
        }
        print("| Path | New message | 1,000 messages | 10,000 messages | Ratio |")
        print("| --- | --- | ---: | ---: | ---: |")
        for way in paths[SIZES[0]]:
            if not all(FIRST in paths[size][way](RARE) for size in SIZES):
                raise SystemExit("The first message was not recalled, so these times would mean nothing.")
            for title, texts in questions.items():
                short, long = _median_seconds([paths[size][way] for size in SIZES], texts)
                print(
                    f"| {way} | {title} | {short * 1000:.2f} ms | {long * 1000:.2f} ms | {long / short:.2f} |"
                )


def _median_seconds(builds: list[Callable[[str], str]], texts: list[str]) -> list[float]:
    """Time the builds alternately, after one pass that fills their shared caches."""
    for text in texts:
        builds[0](text)
    seconds = defaultdict(list)
    for text in islice(cycle(texts), ROUNDS):
        for build in builds:
            start = perf_counter()
            build(text)
            seconds[build].append(perf_counter() - start)
    return [median(seconds[build]) for build in builds]


if __name__ == "__main__":
    main()
