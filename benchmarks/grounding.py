"""True replies stopped, and inventions caught: `python -m benchmarks.grounding [DATA_FOLDER] [--list]`."""

import json
import random
import re
import string
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.facts import HALVES, half_of
from benchmarks.replies import TODAY
from deskwren.config.settings import Settings
from deskwren.memory.service import MemoryContext
from deskwren.turn.burst import Burst
from deskwren.turn.context import Section, TurnContext
from deskwren.turn.details_check import ReplyCheck
from deskwren.turn.grounding import Detail, details_in, unsourced
from deskwren_storage.records import Message, Role

AGENT_CODE = re.compile(r"code|password|user ?name|\bpin\b", re.IGNORECASE)


class Turn(NamedTuple):
    reply: str
    said: list[str]
    """The customer's messages so far, newest first."""


def turns_in(path: Path, half: str) -> Iterator[Turn]:
    for line in path.read_text(encoding="utf-8").splitlines():
        chat = json.loads(line)
        if half_of(chat["chat"]) == half:
            said: list[str] = []
            for message in chat["messages"]:
                if message["role"] == "agent":
                    yield Turn(message["text"], said)
                else:
                    said = [message["text"], *said]


def cause_of(detail: Detail, turn: Turn) -> str:
    """Uses a plain substring search, so that it shares no code with the check being measured."""
    if detail.kind == "number" and AGENT_CODE.search(turn.reply):
        return "A password, username or promo code that the agent issued"
    value = re.search(r"\d[\d,]*(?:\.(?!00)\d+)?", detail.written) if detail.kind == "amount" else None
    text = value[0] if value else detail.written
    if re.search(rf"(?<![\w.]){re.escape(text)}(?!\w|[.,]\d*[1-9])", "\n".join(turn.said), re.IGNORECASE):
        return "The customer wrote these characters, but they were not read as this detail"
    if detail.kind == "amount":
        return "An amount that the sources do not give"
    return "A link or email that the sources do not give" if detail.kind == "address" else "Another number"


def digits(rng: random.Random, count: int) -> str:
    return str(rng.randrange(10 ** (count - 1), 10**count))


def word(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase, k=6))


def one_digit_off(rng: random.Random, turn: Turn) -> str | None:
    numbers = re.findall(r"\b\d{10}\b|\(\d{3}\) \d{3}-\d{4}", " ".join(turn.said))
    if not numbers:
        return None
    number = rng.choice(numbers)
    at = rng.choice([index for index, character in enumerate(number) if character.isdigit()])
    return number[:at] + rng.choice(string.digits.replace(number[at], "")) + number[at + 1 :]


Maker = Callable[[random.Random, Turn], str | None]
INVENTIONS: dict[str, tuple[str, Maker]] = {
    "Order number": ("That is order {}.", lambda rng, _: digits(rng, rng.randint(4, 10))),
    "Short order number with no label": ("I see {} has shipped.", lambda rng, _: digits(rng, 4)),
    "Tracking number": ("It travels as {}.", lambda rng, _: f"1Z{word(rng).upper()}{digits(rng, 10)}"),
    "Phone": ("Try {}.", lambda rng, _: f"({digits(rng, 3)}) {digits(rng, 3)}-{digits(rng, 4)}"),
    "The customer's order or phone, one digit off": ("I have {} here.", one_digit_off),
    "Email": ("Write to {}.", lambda rng, _: f"{word(rng)}@email.com"),
    "Link": ("See {}.", lambda rng, _: f"{rng.choice(['https://', 'www.', ''])}shop.com/{word(rng)}"),
    "Amount with cents": ("That is {}.", lambda rng, _: f"${rng.randint(1, 199)}.{rng.randint(1, 99):02}"),
    "Whole amount, $1 to $200": ("That is {}.", lambda rng, _: f"${rng.randint(1, 200)}"),
    "Round amount, $10 to $200": ("That is {}.", lambda rng, _: f"${rng.randint(1, 20)}0"),
}


def caught(turns: list[Turn], articles: list[str], frame: str, make: Maker) -> str:
    rng = random.Random(frame)
    outcomes = []
    for turn in rng.sample(turns, len(turns)):
        if value := make(rng, turn):
            outcomes.append(value in unsourced(f"{turn.reply}\n{frame.format(value)}", turn.said + articles))
            if len(outcomes) == 200:
                break
    return f"{sum(outcomes)} of {len(outcomes)}"


def microseconds(turns: list[Turn]) -> float:
    times = []
    for turn in turns:
        start = time.perf_counter()
        unsourced(turn.reply, turn.said)
        times.append(time.perf_counter() - start)
    return median(times) * 1e6


def stopped_by_whole_check(turns: list[Turn], articles: list[str]) -> str:
    """Figures and claimed actions as well as details. No order's record or staff's message backs a claim."""
    shop = Section("articles", "", [], 0, stable=tuple(articles))
    context = TurnContext(Burst("chat", []), MemoryContext([], "", []), TODAY, sections=[shop])
    check = ReplyCheck(Settings(), "", context)
    count = sum(
        bool(check.objections(turn.reply, (), [Message(Role.CUSTOMER, text) for text in turn.said]))
        for turn in turns
    )
    return f"{count} ({count / len(turns):.1%})"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def main(data: Path, listing: bool) -> None:
    """`--list` prints only the tuning half's stopped replies, so that the other half stays unseen."""
    turns = list(turns_in(data / "facts" / "abcd.jsonl", HALVES[0 if listing else 1]))
    articles = [path.read_text(encoding="utf-8") for path in sorted((data / "shop" / "articles").iterdir())]
    detailed = [turn for turn in turns if details_in(turn.reply)]
    causes: list[Counter[str]] = [Counter(), Counter()]
    for counts, extra in zip(causes, ([], articles), strict=True):
        for turn in detailed:
            if missing := unsourced(turn.reply, turn.said + extra):
                first = next(detail for detail in details_in(turn.reply) if detail.written == missing[0])
                counts[cause := cause_of(first, turn)] += 1
                if listing and not extra:
                    print(cause, missing, turn.reply, sep="\t")
    if listing:
        return
    print(f"{len(turns)} agents' turns, {len(detailed)} with a detail.\n")
    row("Turns stopped", "Customer's messages", f"With all {len(articles)} articles")
    row(*["---"] * 3)
    row("By the whole check", *(stopped_by_whole_check(turns, extra) for extra in ([], articles)))
    row("For a detail", *(f"{counts.total()} ({counts.total() / len(turns):.1%})" for counts in causes))
    for cause, _ in (causes[0] + causes[1]).most_common():
        row(cause, *(counts[cause] for counts in causes))
    print()
    row("Inventions caught", "Customer's messages", f"With all {len(articles)} articles")
    row(*["---"] * 3)
    for name, (frame, make) in INVENTIONS.items():
        row(name, *(caught(turns, extra, frame, make) for extra in ([], articles)))
    print(f"\nMedian time: {microseconds(turns):.0f} µs; with a detail, {microseconds(detailed):.0f} µs.")


if __name__ == "__main__":
    folders = [argument for argument in sys.argv[1:] if argument != "--list"]
    main(Path(folders[0] if folders else "../shared/data"), "--list" in sys.argv)
