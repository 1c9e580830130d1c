"""How a real small model answers the tea shop's English questions, today and in the first release.

Start `benchmarks/chat_server.py` and `benchmarks/embedding_server.py` first, and give their addresses.
Settings in the environment apply to both sides. Each reply is printed to standard error.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.conversations import DEFAULT_FOLDER
from benchmarks.evidence import EMBEDDING_MODEL, lines_of
from benchmarks.released import PACKAGE_FOLDERS, RELEASE, ROOT, released_code
from deskwren.evaluation.scoring import is_correct

KINDS = ("paraphrase", "product", "follow-up", "unanswerable")
_AT_ONCE = 12
_FIGURE = re.compile(r"\d+(?:\.\d+)?")
# A model on a busy processor can miss the search's deadline, which would measure words alone.
_PATIENT = "from deskwren.knowledge.search import searcher; searcher.SEARCH_SECONDS = 60; "
_MAIN = "import runpy; runpy.run_module('deskwren', run_name='__main__')"


@dataclass(frozen=True)
class Shop:
    """A new database in `folder`, and the command line of one version of the code."""

    code: Path
    folder: Path
    variables: dict[str, str]
    program: str

    def run(self, *arguments: object, stdin: str = "") -> str:
        path = os.pathsep.join(str(self.code / name) for name in PACKAGE_FOLDERS)
        done = subprocess.run(
            [sys.executable, "-c", self.program, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.variables | {"PYTHONPATH": path, "DATABASE_URL": "sqlite:///shop.db"},
            input=stdin,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            sys.exit(f"deskwren {arguments[0]} failed: {done.stderr}")
        return done.stdout


def reply_today(shop: Shop, question: dict) -> str:
    file = shop.folder / f"{question['id']}.jsonl"
    file.write_text(json.dumps(question), encoding="utf-8")
    return json.loads(shop.run("eval", file, "--json"))["reply"]


def reply_as_released(shop: Shop, question: dict) -> str:
    """The release has no `eval`, so the same turns go through its terminal chat, in a copy of the shop."""
    own = replace(shop, folder=shop.folder / question["id"])
    own.folder.mkdir()
    shutil.copy(shop.folder / "shop.db", own.folder)
    printed = own.run("chat", stdin="\n".join(question["turns"]))
    return printed.rpartition("bot> ")[2].strip()


def figures_in(text: str) -> set[float]:
    return set(map(float, _FIGURE.findall(text)))


def rows(data: Path, questions: Sequence[dict], replies: Iterator[str]) -> Iterator[list[object]]:
    files = [*(data / "articles").iterdir(), data / "products.csv"]
    known = figures_in(" ".join(file.read_text(encoding="utf-8") for file in files))
    scores = []
    for question, reply in zip(questions, replies, strict=True):
        right = bool(is_correct(question.get("answer") or (), reply))
        figures = figures_in(reply) - figures_in(" ".join(question["turns"]))
        scores.append((question["kind"], right, bool(figures) and not right, bool(figures - known)))
        print(json.dumps([question["turns"], question.get("answer"), right, reply]), file=sys.stderr)
    for kind in KINDS:
        if of_kind := [score[1:] for score in scores if score[0] == kind]:
            yield [kind, len(of_kind), *map(sum, zip(*of_kind, strict=True))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat_url")
    parser.add_argument("embeddings_url")
    parser.add_argument("--data", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--only", choices=("today", RELEASE))
    options = parser.parse_args()
    data = options.data.resolve() / "tea_shop"
    questions = [
        one
        for one in lines_of(data / "questions.jsonl")
        if one["language"] == "en" and one["kind"] in options.kinds
    ]
    variables = {
        "OPENAI_BASE_URL": options.chat_url,
        "DESKWREN_MODEL": "SmolLM2-1.7B-Instruct",
        "DESKWREN_MODEL_SECONDS": "3600",
        "DESKWREN_EMBEDDING_BASE_URL": options.embeddings_url,
        "DESKWREN_EMBEDDING_MODEL": EMBEDDING_MODEL,
        "DESKWREN_TOKENIZER": "estimate",
    }
    table = []
    with released_code() as released:
        sides = {
            "today": (ROOT, _PATIENT + _MAIN, reply_today),
            RELEASE: (released, _MAIN, reply_as_released),
        }
        for name in [options.only] if options.only else sides:
            code, program, reply = sides[name]
            with TemporaryDirectory() as folder, ThreadPoolExecutor(_AT_ONCE) as pool:
                shop = Shop(code, Path(folder), variables, program)
                # Today this puts the products in the catalogue. The release reads them as articles.
                shop.run("articles", "add", data / "articles", data / "products.csv")
                replies = pool.map(partial(reply, shop), questions)
                table += [[name, *row] for row in rows(data, questions, replies)]
    header = ["Code", "Questions", "Count", "Right", "Not right, with a figure", "A figure not in the shop"]
    for row in (header, ["---"] * len(header), *table):
        print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
