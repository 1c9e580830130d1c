"""How often a real small model writes a usable metadata block, and whether asking for one harms its replies.

Start `benchmarks/chat_server.py` and `benchmarks/embedding_server.py` first, and give their addresses.
"""

import argparse
import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from benchmarks.conversations import DEFAULT_FOLDER
from benchmarks.evidence import EMBEDDING_MODEL, lines_of
from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.search import searcher
from deskwren.llm.model import Completion, Model, PromptMessage
from deskwren.turn.burst import Burst
from deskwren.turn.metadata import Metadata, StaffNeed, split_reply
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store

# Each calls for a block. It is usable if it has this value as a fact, or this need of staff.
CALLING_FOR_A_BLOCK = {
    "i take a 42 in shoes btw, keep that in mind": "42",
    "pls deliver to 12 Alder Row, Leeds from now on": "Alder Row",
    "im allergic to bergamot so nothing with that": "bergamot",
    "selam ben Ayşe Demir": "Ayşe",
    "ugh. is there anybody there who isnt a robot": StaffNeed.ASKED,
    "kein bot bitte": StaffNeed.ASKED,
    "ur kettle caught fire and my lawyer will be in touch": StaffNeed.URGENT,
    "refund me today or i do a chargeback": StaffNeed.URGENT,
}


@dataclass
class Recording:
    model: Model
    answers: list[str] = field(default_factory=list)

    async def complete(self, messages: Sequence[PromptMessage]) -> Completion:
        completion = await self.model.complete(messages)
        self.answers.append(completion.text)
        return completion


async def converse(settings: Settings, articles: Path | None, texts: Sequence[str]) -> list[tuple[str, str]]:
    """For each text, in a new chat: the model's first answer, and what the customer got."""
    results = []
    with Store.open("sqlite:///:memory:") as store:
        add_articles(store, [articles] if articles else [])
        async with open_parts(settings, store) as parts:
            await parts.searcher.catch_up()
            for chat, text in enumerate(texts):
                recording = Recording(parts.models.reply)
                answerer = replace(parts.answerer, drafter=replace(parts.answerer.drafter, model=recording))
                reply = await answerer.answer(Burst(str(chat), [Message(Role.CUSTOMER, text)]), Direct())
                print(f"{text}\n  model: {recording.answers}\n  sent: {reply.text!r}", flush=True)
                results.append((recording.answers[0], reply.text))
    return results


def is_usable(metadata: Metadata, wanted: str) -> bool:
    return metadata.staff is wanted or any(wanted in fact.value for fact in metadata.facts)


def is_correct(reply: str, answers: Sequence[str]) -> bool:
    return any(re.search(rf"(?<![\d.,]){re.escape(answer)}(?![.,]?\d)", reply) for answer in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat_url")
    parser.add_argument("embeddings_url")
    parser.add_argument("--data", type=Path, default=DEFAULT_FOLDER)
    parser.add_argument("--questions", type=int, default=24)
    arguments = parser.parse_args()
    searcher.SEARCH_SECONDS = 60
    shop = arguments.data / "tea_shop"
    questions = [one for one in lines_of(shop / "questions.jsonl") if one["kind"] == "paraphrase"]
    questions = questions[: arguments.questions]
    settings = Settings(
        openai_base_url=arguments.chat_url,
        embedding_base_url=arguments.embeddings_url,
        embedding_model=EMBEDDING_MODEL,
        tokenizer="estimate",
        knowledge_tokens=420,
        model_seconds=3600,
    )
    results = asyncio.run(converse(settings, None, list(CALLING_FOR_A_BLOCK)))
    blocks = [split_reply(answer)[1] for answer, _ in results]
    usable = sum(map(is_usable, blocks, CALLING_FOR_A_BLOCK.values()))
    lines = [f"Usable blocks: {usable} of {len(blocks)} messages that call for one."]
    for asked in (True, False):
        chosen = settings.model_copy(update={"reply_metadata": asked})
        results = asyncio.run(converse(chosen, shop / "articles", [one["turns"][0] for one in questions]))
        right = sum(
            is_correct(sent, one["answer"]) for (_, sent), one in zip(results, questions, strict=True)
        )
        lines.append(
            f"Right answers {'with' if asked else 'without'} the instruction: {right} of {len(questions)}."
        )
    print(*lines, sep="\n")


if __name__ == "__main__":
    main()
