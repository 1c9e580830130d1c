"""How a real small model answers the tea shop's English questions, today and in the first release.

Start `benchmarks/chat_server.py` and `benchmarks/embedding_server.py` first, and give their addresses.
Settings in the environment apply to both sides. Each reply is printed to standard error.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.conversations import DEFAULT_FOLDER
from benchmarks.evidence import EMBEDDING_MODEL, lines_of
from benchmarks.released import PACKAGE_FOLDERS, RELEASE, ROOT, released_code
from deskwren.evaluation.scoring import is_correct

KINDS = ("paraphrase", "product", "follow-up", "unanswerable")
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
    program: str = _MAIN

    def run(self, *arguments: object, stdin: str = "") -> Iterator[str]:
        path = os.pathsep.join(str(self.code / name) for name in PACKAGE_FOLDERS)
        command = [sys.executable, "-c", self.program, *map(str, arguments)]
        variables = os.environ | self.variables | {"PYTHONPATH": path, "DATABASE_URL": "sqlite:///shop.db"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.folder, env=variables, text=True, **pipes) as process:
            process.stdin.write(stdin)
            process.stdin.close()
            yield from process.stdout
        if process.returncode:
            sys.exit(f"deskwren {arguments[0]} failed.")


def replies_today(shop: Shop, questions: Sequence[dict]) -> Iterator[str]:
    file = shop.folder / "questions.jsonl"
    file.write_text("\n".join(map(json.dumps, questions)), encoding="utf-8")
    return (json.loads(line)["reply"] for line in shop.run("eval", file, "--json"))


def replies_as_released(shop: Shop, questions: Sequence[dict]) -> Iterator[str]:
    """The release has no `eval`, so the same turns go through its terminal chat."""
    for question in questions:
        printed = "".join(shop.run("chat", "--chat", question["id"], stdin="\n".join(question["turns"])))
        yield printed.rpartition("bot> ")[2].strip()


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
            "today": (ROOT, _PATIENT + _MAIN, replies_today),
            RELEASE: (released, _MAIN, replies_as_released),
        }
        for name in [options.only] if options.only else sides:
            code, program, replies = sides[name]
            with TemporaryDirectory() as folder:
                shop = Shop(code, Path(folder), variables, program)
                # Today this puts the products in the catalogue. The release reads them as articles.
                sys.stderr.writelines(shop.run("articles", "add", data / "articles", data / "products.csv"))
                table += [[name, *row] for row in rows(data, questions, replies(shop, questions))]
    header = ["Code", "Questions", "Count", "Right", "Not right, with a figure", "A figure not in the shop"]
    for row in (header, ["---"] * len(header), *table):
        print("|", " | ".join(map(str, row)), "|")


if __name__ == "__main__":
    main()
