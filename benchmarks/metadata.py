"""How often a real small model writes a usable metadata block.

Start `benchmarks/chat_server.py` first, and give its address.
"""

import argparse
import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from deskwren.app import open_parts
from deskwren.channels.terminal import Direct
from deskwren.config.settings import Settings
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


async def first_answers(settings: Settings, texts: Sequence[str]) -> list[str]:
    """The model's first answer to each text, in a new chat."""

    async def ask(chat: int, text: str) -> str:
        recording = Recording(parts.models.reply)
        answerer = replace(parts.answerer, drafter=replace(parts.answerer.drafter, model=recording))
        reply = await answerer.answer(Burst(str(chat), [Message(Role.CUSTOMER, text)]), Direct())
        print(f"{text}\n  model: {recording.answers}\n  sent: {reply.text!r}", flush=True)
        return recording.answers[0]

    with Store.open("sqlite:///:memory:") as store:
        async with open_parts(settings, store) as parts:
            return await asyncio.gather(*(ask(chat, text) for chat, text in enumerate(texts)))


def is_usable(metadata: Metadata, wanted: str) -> bool:
    return metadata.staff is wanted or any(wanted in fact.value for fact in metadata.facts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat_url")
    settings = Settings(
        openai_base_url=parser.parse_args().chat_url, tokenizer="estimate", model_seconds=3600
    )
    answers = asyncio.run(first_answers(settings, list(CALLING_FOR_A_BLOCK)))
    blocks = [split_reply(answer)[1] for answer in answers]
    usable = sum(map(is_usable, blocks, CALLING_FOR_A_BLOCK.values()))
    print(f"Usable blocks: {usable} of {len(blocks)} messages that call for one.")


if __name__ == "__main__":
    main()
