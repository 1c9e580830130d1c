"""How often the evidence for a question is in the prompt of a real turn, with embeddings and by words alone.

Start `benchmarks/embedding_server.py` first, and give its address.
"""

import argparse
import asyncio
import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks.conversations import DEFAULT_FOLDER
from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.evaluation.questions import read_questions
from deskwren.evaluation.scoring import evidence_shown
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.products.loader import load_products
from deskwren.knowledge.search import searcher
from deskwren.turn.burst import Burst
from deskwren.turn.prompt import Prompt
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store
from tests.doubles import KEY, ModelDouble

EMBEDDING_MODEL = "paraphrase-multilingual-MiniLM-L12-v2"


@dataclass(frozen=True)
class Question:
    row: str
    turns: list[str]
    is_shown: Callable[[Prompt], bool | None]


@dataclass(frozen=True)
class DataSet:
    articles: Path
    questions: list[Question]
    products: Path | None = None
    ceiling: int = 4000
    never_shown: tuple[str, ...] = ()


def lines_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def with_evidence(path: Path, row: str) -> list[Question]:
    return [
        Question(row.format(**one.labels), one.turns, partial(evidence_shown, one.evidence))
        for one in read_questions(path)
        if one.evidence
    ]


def has_record_of(title: str, prompt: Prompt) -> bool:
    return any(f"> {title}{after}" in prompt.messages[0].content for after in (": ", " › "))


def abcd(shop: Path) -> DataSet:
    """The right article counts as shown if a record of the prompt starts with its title."""
    questions = []
    for one in lines_of(shop / "questions.jsonl"):
        title = (
            (shop / "articles" / one["article"]).read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        )
        questions.append(Question("ABCD", [one["question"]], partial(has_record_of, title)))
    return DataSet(shop / "articles", questions)


def data_sets(data: Path) -> dict[str, DataSet]:
    tea = data / "tea_shop"
    hidden = tuple((tea / "hidden.txt").read_text(encoding="utf-8").split())
    sets = {
        f"tea_{ceiling}": DataSet(
            tea / "articles",
            with_evidence(tea / "questions.jsonl", f"Tea shop, ceiling {ceiling:,}"),
            *(tea / "products.csv", ceiling, hidden),
        )
        for ceiling in (12_000, 4000)
    }
    xquad = with_evidence(data / "xquad/questions.jsonl", "XQuAD, {language}")
    return sets | {"xquad": DataSet(data / "xquad/articles.csv", xquad), "abcd": abcd(data / "shop")}


async def first_prompts(data: DataSet, settings: Settings) -> list[Prompt]:
    """For each question, the first prompt of its last turn in a new chat."""
    found = []
    with Store.open("sqlite:///:memory:") as store:
        add_articles(store, [data.articles])
        if data.products:
            load_products(store, data.products)
        async with open_parts(settings, store) as parts:
            await parts.searcher.catch_up()
            for chat, question in enumerate(data.questions):
                for text in question.turns:
                    prompts: list[Prompt] = []
                    burst = Burst(str(chat), [Message(Role.CUSTOMER, text)])
                    await parts.answerer.answer(burst, Direct(), prompts.append)
                found.append(prompts[0])
    return found


def measure(
    data: DataSet, model_url: str, embeddings_url: str | None
) -> dict[str, list[tuple[bool, int, int]]]:
    settings = Settings(
        openai_base_url=model_url,
        openai_api_key=KEY,
        tokenizer="estimate",
        prompt_tokens=data.ceiling,
        embedding_base_url=embeddings_url,
        embedding_model=EMBEDDING_MODEL if embeddings_url else "off",
    )
    rows = defaultdict(list)
    for question, prompt in zip(data.questions, asyncio.run(first_prompts(data, settings)), strict=True):
        # A question may itself name an unpublished product.
        text = prompt.messages[0].content
        if leaked := [word for word in data.never_shown if word in text]:
            raise SystemExit(f"An unpublished product reached a prompt: {leaked}.")
        rows[question.row].append((question.is_shown(prompt), prompt.tokens, prompt.stable_tokens))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("embeddings_url", help="such as http://127.0.0.1:8701/v1")
    parser.add_argument("--data", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--only", nargs="*", help="any of tea_12000, tea_4000, xquad and abcd")
    arguments = parser.parse_args()
    # A model on a busy CPU can miss the deadline, which would measure words alone.
    searcher.SEARCH_SECONDS = 60
    print("| Questions | Count | Words alone | With embeddings | Prompt tokens | In the stable prefix |")
    print("| --- | --- | --- | --- | --- | --- |")
    with ModelDouble() as model:
        for name, data in data_sets(arguments.data).items():
            if arguments.only and name not in arguments.only:
                continue
            by_words = measure(data, model.url, None)
            for row, results in measure(data, model.url, arguments.embeddings_url).items():
                shown, tokens, stable = map(fmean, zip(*results, strict=True))
                alone = fmean(result[0] for result in by_words[row])
                print(
                    f"| {row} | {len(results)} | {alone:.3f} | {shown:.3f} | {tokens:,.0f} | {stable:,.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
