"""F1 of the fact rules on public chats: `python -m benchmarks.facts [DATA_FOLDER]`."""

import asyncio
import json
import re
import sys
import tempfile
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from deskwren import Kind, Memory, Message, Role
from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.llm.model import Completion, PromptMessage
from deskwren.memory.facts.proposals import MOST_PROPOSALS, Proposal
from deskwren.memory.service import facts_of
from deskwren.turn.answer import Answerer
from deskwren.turn.burst import Burst
from deskwren_storage.repositories.usage import Usage
from deskwren_storage.store import Store

Chat = dict[str, Any]

SETS = {
    "facts/abcd": ("ABCD", ("name", "order", "email", "phone")),
    "facts/tau": ("tau-bench", ("name", "order", "email")),
    "facts/zh_waybill": ("Chinese address lines", ("phone", "name")),
    "understanding/facts/multidogo": ("MultiDoGO", ("name", "phone")),
    "understanding/facts/restaurant8k_asked": ("Restaurants-8k, asked", ("name",)),
    "understanding/facts/restaurant8k_unasked": ("Restaurants-8k, unasked", ("name",)),
}
NO_FACTS = "understanding/nofacts/tatoeba"
HALVES = ("tuning", "held out")
SHOP_TALK = Path(__file__).with_name("zh_shop_talk.txt")


def half_of(name: str) -> str:
    return HALVES[zlib.crc32(name.encode()) % 2]


def comparable(kind: str, value: str) -> str:
    value = unicodedata.normalize("NFKC", value).casefold().removeprefix("#")
    return re.sub(r"\D", "", value)[-10:] if kind == "phone" else value


def facts_in(chat: Chat, url: str) -> list[tuple[str, str]]:
    with Memory.open(url, chat=chat["chat"], tokenizer="estimate", order_pattern=None) as memory:
        for message in chat["messages"]:
            memory.add_message(message["role"], message["text"])
        return [(str(fact.kind), fact.value) for fact in memory.facts()]


def tally(chat: Chat, facts: list[tuple[str, str]], kind: str) -> Counter[str]:
    gold = {comparable(kind, value) for value in chat["gold"][kind]}
    found = {comparable(kind, value) for found_kind, value in facts if found_kind == kind}
    ignored = {comparable(kind, value) for value in chat["ignore"]}
    return Counter(right=len(found & gold), wrong=len(found - gold - ignored), missed=len(gold - found))


def f1_cell(counts: Counter[str]) -> str:
    right, wrong, missed = counts["right"], counts["wrong"], counts["missed"]
    return f"{2 * right / (2 * right + wrong + missed):.3f} ({right}/{wrong}/{missed})" if counts else "none"


def shop_talk() -> Iterator[Chat]:
    for line in SHOP_TALK.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            texts = enumerate(line.split("|"))
            messages = [{"role": ("customer", "agent")[turn % 2], "text": text} for turn, text in texts]
            yield {"chat": f"talk-{zlib.crc32(line.encode())}", "messages": messages}


def chats_in(folder: Path, file: str) -> Iterator[Chat]:
    with (folder / f"{file}.jsonl").open(encoding="utf-8") as lines:
        for line in lines:
            yield json.loads(line)


def false_fact_rows(chats: Iterable[Chat], url: str) -> Iterator[list[str]]:
    """A row for all languages together, and one for each language that has a false fact."""
    sentences: Counter[tuple[str, str]] = Counter()
    false: Counter[tuple[str, str]] = Counter()
    for chat in chats:
        found = len(facts_in(chat, url))
        for group in ("all", chat["language"]):
            sentences[group, half_of(chat["chat"])] += 1
            false[group, half_of(chat["chat"])] += found
    for group in sorted({"all"} | {group for group, _ in +false}):
        counts = ((false[group, half], sentences[group, half]) for half in HALVES)
        cells = (
            f"{1000 * wrong / read:.1f} ({wrong} in {read:,})" if read else "none" for wrong, read in counts
        )
        yield [f"Tatoeba, {group}: false facts per 1,000 sentences", *cells]


def rows(folder: Path, url: str) -> Iterator[list[str]]:
    for file, (title, kinds) in SETS.items():
        counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for chat in chats_in(folder, file):
            facts = facts_in(chat, url)
            for kind in kinds:
                counts[kind, half_of(chat["chat"])] += tally(chat, facts, kind)
        for kind in kinds:
            yield [f"{title}: {kind}", *(f1_cell(counts[kind, half]) for half in HALVES)]

    outcomes = Counter((half_of(chat["chat"]), bool(facts_in(chat, url))) for chat in shop_talk())
    cells = (f"{outcomes[half, True]} of {outcomes[half, True] + outcomes[half, False]}" for half in HALVES)
    yield ["Chinese shop talk: chats with a false fact", *cells]
    yield from false_fact_rows(chats_in(folder, NO_FACTS), url)


@dataclass
class ScriptedModel:
    answer: str = ""

    async def complete(self, messages: Sequence[PromptMessage]) -> Completion:
        return Completion(self.answer, Usage("script", 0, 0))


async def proposal_rows(folder: Path) -> list[list[str]]:
    """Each customer's message is a turn, whose model proposes the gold values and near misses of them."""
    counts: Counter[tuple[str, str]] = Counter()
    model = ScriptedModel()
    with Store.open("sqlite:///:memory:") as store:
        async with open_parts(Settings(tokenizer="estimate", embedding_model="off"), store) as parts:
            answerer = replace(parts.answerer, drafter=replace(parts.answerer.drafter, model=model))
            for file in sorted((folder / "understanding/facts").glob("*.jsonl")):
                for chat in chats_in(file.parent, file.stem):
                    outcome = await _propose(store, answerer, model, chat)
                    counts.update({(name, half_of(chat["chat"])): count for name, count in outcome.items()})
    titles = {"gold": "Gold facts stored when proposed", "false": "Unwritten proposals stored"}
    return [
        [title, *(f"{counts[f'{kind} stored', half]} of {counts[kind, half]}" for half in HALVES)]
        for kind, title in titles.items()
    ]


async def _propose(store: Store, answerer: Answerer, model: ScriptedModel, chat: Chat) -> dict[str, int]:
    gold = [Proposal(Kind(kind), value) for kind, values in chat["gold"].items() for value in values]
    texts = [one["text"] for one in chat["messages"] if one["role"] == "customer"]
    false = [
        Proposal(kind, value, label="note")
        for one in gold
        for value in (one.value + "x", "9" + one.value, one.value[::-1])
        for kind in (one.kind, Kind.DETAIL)
        if value.casefold() not in " ".join(texts).casefold()
    ][: MOST_PROPOSALS - len(gold)]
    model.answer = f"Thank you.<desk>{json.dumps({'facts': [asdict(one) for one in (*gold, *false)]})}</desk>"
    for text in texts:
        await answerer.answer(Burst(chat["chat"], [Message(Role.CUSTOMER, text)]), Direct())
    with store.reading() as tx:
        facts = facts_of(tx, chat["chat"])
    stored = {(fact.kind, comparable(fact.kind, fact.value)) for fact in facts}
    values = {(fact.kind, fact.value.casefold()) for fact in facts}
    return {
        "gold": len(gold),
        "gold stored": sum((one.kind, comparable(one.kind, one.value)) in stored for one in gold),
        "false": len(false),
        "false stored": sum((one.kind, one.value.casefold()) in values for one in false),
    }


def main() -> None:
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data")
    if missing := [f"{file}.jsonl" for file in (*SETS, NO_FACTS) if not (folder / f"{file}.jsonl").is_file()]:
        sys.exit(f"{folder} lacks {', '.join(missing)}. Give the data folder as the first argument.")
    print("| F1 (right/wrong/missed) | Tuning half | Held-out half |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        for row in rows(folder, f"sqlite:///{scratch}/facts.db"):
            print(f"| {' | '.join(row)} |", flush=True)
        for row in asyncio.run(proposal_rows(folder)):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
