"""Long conversations, made by joining public support chats end to end."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

TURNS = 40
SOURCES = {"ABCD": "facts/abcd.jsonl", "tau-bench": "facts/tau.jsonl"}
GROUPS = {"Both": set(SOURCES)} | {source: {source} for source in SOURCES}
DEFAULT_FOLDER = Path("../shared/data")

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")


@dataclass(frozen=True, slots=True)
class Label:
    """A fact that the data set says the customer gave."""

    kind: str
    value: str

    @property
    def pattern(self) -> str:
        """Matches the value in folded text: a phone however it is punctuated, anything else as it is."""
        if self.kind == "phone":
            return r"[\s().-]*".join(re.findall(r"\d", self.value)[-10:])
        return r"\s+".join(map(re.escape, _folded(self.value).removeprefix("#").split()))


@dataclass(frozen=True, slots=True)
class Turn:
    customer: str
    agent: str
    labels: tuple[Label, ...]


@dataclass(frozen=True, slots=True)
class Conversation:
    source: str
    turns: list[Turn]

    def facts_before(self, position: int) -> list[Label]:
        """The current facts when a turn begins: every order, and the latest name, email and phone."""
        given = (label for turn in self.turns[:position] for label in turn.labels)
        latest = {label.pattern if label.kind == "order" else label.kind: label for label in given}
        return list(latest.values())


def standing_in(text: str, labels: Sequence[Label]) -> tuple[Label, ...]:
    """The labels whose values appear in the text, in order of appearance."""
    folded = _folded(text)
    places = {label: found.start() for label in labels for found in re.finditer(label.pattern, folded)}
    return tuple(sorted(places, key=places.__getitem__))


def load(folder: Path, each: int) -> list[Conversation]:
    """The first conversations of each source."""
    conversations = []
    for source, name in SOURCES.items():
        path = folder / name
        if not path.is_file():
            raise SystemExit(f"There is no {path}: give the folder that holds {name} as an argument.")
        turns = list(islice(_turns(path), each * TURNS))
        if len(turns) < each * TURNS:
            raise SystemExit(f"{path} has only {len(turns) // TURNS} conversations' worth: ask for fewer.")
        conversations += [Conversation(source, turns[at : at + TURNS]) for at in range(0, len(turns), TURNS)]
    return conversations


def _turns(path: Path) -> Iterator[Turn]:
    """Pair consecutive customer messages with the replies to them. Unpaired messages are left out."""
    with path.open(encoding="utf-8-sig") as lines:
        for chat in map(json.loads, filter(str.strip, lines)):
            labels = [Label(kind, value) for kind, values in chat["gold"].items() for value in values]
            # An address that the shop's records lack is unlabelled, yet it replaces the one before it.
            labels += [Label("email", value) for value in chat.get("ignore", ()) if _EMAIL.fullmatch(value)]
            asked = ""
            for role, run in groupby(chat["messages"], key=lambda message: message["role"]):
                text = "\n".join(message["text"] for message in run).strip()
                if role == "customer":
                    asked = text
                elif asked and text:
                    yield Turn(asked, text, standing_in(asked, labels))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
