"""The share of LoCoMo's evidence among the ten messages that `Memory.recall` returns."""

import argparse
import json
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.conversations import DEFAULT_FOLDER
from deskwren import Memory

LIMIT = 10
TUNED_ON = {"conv-26", "conv-30", "conv-41"}

Chat = dict[str, Any]


def evidence_found(chat: Chat, search: Callable[[str], list[int]]) -> list[float]:
    """A score for each question. `search` gives positions in the chat."""
    return [
        len(set(search(one["question"])) & set(one["evidence"])) / len(set(one["evidence"]))
        for one in chat["questions"]
    ]


def deskwren(chat: Chat) -> list[float]:
    with Memory.open("sqlite:///:memory:", tokenizer="estimate") as memory:
        for message in chat["messages"]:
            memory.add_message(message["role"], message["text"], message["at"])
        # A new database numbers its messages from 1.
        return evidence_found(chat, lambda question: [one.id - 1 for one in memory.recall(question, LIMIT)])


def plain_bm25(chat: Chat) -> list[float]:
    """SQLite's own full-text ranking, with Porter stems."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE messages USING fts5(text, tokenize = porter)")
        texts = (message["text"] for message in chat["messages"])
        db.executemany("INSERT INTO messages (rowid, text) VALUES (?, ?)", enumerate(texts))

        def search(question: str) -> list[int]:
            words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
            rows = db.execute("SELECT rowid FROM messages(?) ORDER BY rank LIMIT ?", (words, LIMIT))
            return [position for (position,) in rows]

        return evidence_found(chat, search)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=DEFAULT_FOLDER)
    path = parser.parse_args().folder / "recall/locomo.jsonl"
    if not path.is_file():
        parser.error(f"{path} is missing: name the folder that holds the benchmarks' data.")
    chats = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    scores = {chat["chat"]: (deskwren(chat), plain_bm25(chat)) for chat in chats}

    print("| Chats | Questions | deskwren | Plain BM25 |")
    print("| --- | ---: | ---: | ---: |")
    groups = {"Tuned on": scores.keys() & TUNED_ON, "Held out": scores.keys() - TUNED_ON, "All": set(scores)}
    for title, names in groups.items():
        if names:
            ours, plain = ([score for name in names for score in scores[name][side]] for side in (0, 1))
            print(f"| {title} ({len(names)}) | {len(ours)} | {fmean(ours):.3f} | {fmean(plain):.3f} |")


if __name__ == "__main__":
    main()
