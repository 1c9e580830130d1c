"""The same turns as on Telegram, read from standard input."""

import asyncio
import sys
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import dataclass
from textwrap import indent

from deskwren.language.detect import choose_language
from deskwren.text.sanitize import printable
from deskwren.turn.answer import Answerer
from deskwren.turn.burst import Burst, Reply
from deskwren.turn.no_model import what_is_known
from deskwren.turn.prompt import Prompt
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Transaction

HINT = "Type a message. /memory shows what is known, and /quit or Ctrl-D ends the chat."


class Direct:
    """A `Delivery` that claims and queues nothing: the caller shows the reply that the turn returns."""

    def check(self, tx: Transaction) -> None:
        pass

    def finish(self, tx: Transaction, reply: Reply) -> None:
        pass


@dataclass(frozen=True, slots=True)
class Terminal:
    answerer: Answerer
    summarise: Callable[[str], Coroutine[object, object, None]]
    chat: str
    show_prompt: bool

    def converse(self, runner: asyncio.Runner) -> None:
        """Lines are read outside the event loop, so that Ctrl-C ends the wait for one at once."""
        for line in _lines():
            match line.lower():
                case "/quit" | "/exit":
                    return
                case "/help" | "/start":
                    _show(HINT)
                case "/human":
                    with self.answerer.store.writing() as tx:
                        reply = self.answerer.desk.ask_for_person(tx, self.chat)
                    _show(reply)
                case "/memory":
                    _show(self._known())
                case _:
                    _show(runner.run(self._answer(line)).text)
                    runner.run(self.summarise(self.chat))

    async def _answer(self, line: str) -> Reply:
        return await self.answerer.answer(
            Burst(self.chat, [Message(Role.CUSTOMER, line)], trial=True), Direct(), self._on_prompt
        )

    def _known(self) -> str:
        with self.answerer.store.reading() as tx:
            context = self.answerer.memory.context(tx, self.chat)
        return what_is_known(
            context, choose_language(context.customer_words), self.answerer.desk.settings.timezone
        )

    def _on_prompt(self, prompt: Prompt) -> None:
        if self.show_prompt:
            sections = ", ".join(f"{name} {tokens}" for name, tokens in prompt.sections.items())
            print(f"--- prompt: {prompt.tokens} tokens ({sections})")
            for message in prompt.messages:
                print(printable(f"[{message.role}]\n{message.content}"))
            print("--- end of prompt")


def _show(reply: str) -> None:
    print("bot> " + indent(printable(reply), "     ").lstrip(), flush=True)


def _lines() -> Iterator[str]:
    while True:
        try:
            line = input("you> " if sys.stdin.isatty() else "")
        except EOFError:
            return
        if line := line.strip().lstrip("\ufeff"):
            yield line
