"""The PDFs that the customer sent with this burst. Their text is shown for one turn, and never stored."""

from dataclasses import dataclass
from textwrap import wrap

from deskwren.llm.tokens import TokenCounter
from deskwren.memory.recorder import Recorder
from deskwren.text.sanitize import as_record, one_line
from deskwren.turn.burst import CustomerDocument
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice
from deskwren_storage.store import Store, Transaction

_SHARE_OF_PROMPT = 0.25
_LONGEST_LINE = 200
_LINES_PER_RECORD = 8
_LONGEST_NAME = 80
_TITLE_TOKENS = 60


@dataclass(frozen=True, slots=True)
class DocumentsSource:
    store: Store
    recorder: Recorder
    counter: TokenCounter
    prompt_tokens: int

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        documents = turn.burst.documents
        if not (documents and turn.bot_answers):
            return None
        room = int((turn.ceiling or self.prompt_tokens) * _SHARE_OF_PROMPT)

        def records(tx: Transaction) -> list[str]:
            return [
                record
                for one in documents
                for record in self._records(tx, turn.burst.chat, one, room // len(documents))
            ]

        shown = await self.store.read(records)
        return Section(
            "documents", notice("customer_pdf"), shown, room + _TITLE_TOKENS, outranks_dialogue=True
        )

    def _records(self, tx: Transaction, chat: str, document: CustomerDocument, room: int) -> list[str]:
        """Of a long file the start and the end are shown, since a bill's total stands at its end."""
        # Cards are masked before the text is cut, because a part of a card is not recognised.
        name = one_line(self.recorder.cleaned(tx, chat, document.name))[:_LONGEST_NAME]
        text = self.recorder.cleaned(tx, chat, document.text)
        lines = [part for line in text.splitlines() for part in wrap(line, _LONGEST_LINE)]
        start, end = [f"[{name}]"], list[str]()
        gap = notice("pdf_shortened")
        room -= self.counter.count(as_record(f"{start[0]}\n{gap}"))
        while lines:
            from_end = document.whole and len(start) > 3 * (len(end) + 1)
            if (room := room - self.counter.count(as_record(lines[-from_end]))) < 0:
                break
            (end if from_end else start).append(lines.pop(-from_end))
        kept = [*start, *([gap] if lines or not document.whole else []), *reversed(end)]
        return [
            "\n".join(kept[first : first + _LINES_PER_RECORD])
            for first in range(0, len(kept), _LINES_PER_RECORD)
        ]
