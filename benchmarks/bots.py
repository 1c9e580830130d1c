"""A bot to put under load: its processes, and a Telegram double that only it uses."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from benchmarks.released import PACKAGE_FOLDERS, ROOT
from benchmarks.traffic import new_message, tags_answered
from tests.doubles import TelegramDouble

DESKWREN, PEER, NO_MEMORY = "deskwren", "LangChain bot", "Bot with no memory"
FIRST_CHAT = 555001
_WARM_CHATS = range(444001, 444033)
_MODULES = {
    DESKWREN: ["deskwren", "run"],
    PEER: ["benchmarks.peer_bot"],
    NO_MEMORY: ["benchmarks.peer_bot", "--no-memory"],
}


def wait_for(condition: Callable[[], object], seconds: float, every: float = 0.02) -> bool:
    """Poll at intervals. The doubles' waits recheck after every request, which would slow the bot."""
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(every)
    return True


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")


class Process:
    def __init__(self, module: Sequence[str], code: Path, variables: Mapping[str, str], log: Path) -> None:
        self._log = log
        path = os.pathsep.join(map(str, [ROOT, *(code / folder for folder in PACKAGE_FOLDERS)]))
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [sys.executable, "-m", *module],
                env={**os.environ, **variables, "PYTHONPATH": path},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.pid = self._process.pid

    @property
    def log(self) -> str:
        return self._log.read_text(encoding="utf-8", errors="replace")

    @property
    def resident_megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self.pid)])) / 1024

    @property
    def cpu_seconds(self) -> float:
        """In user and kernel mode, over all its threads. Only Linux has this file."""
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def is_up(self) -> bool:
        if self._process.poll() is not None:
            raise RuntimeError(f"A bot stopped by itself:\n{self.log}")
        return "Serving @" in self.log

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()


class Bot(ExitStack):
    """Entering the `with` block starts the bot and warms it up."""

    def __init__(
        self, name: str, workers: int = 1, *, module: Sequence[str] = (), code: Path = ROOT, **variables: str
    ) -> None:
        """`module` is what `python -m` runs, if not the named bot's. `code` holds deskwren's packages."""
        super().__init__()
        self.name = name
        self._program = module or _MODULES[name], code
        self.processes: list[Process] = []
        self._workers = workers
        self._variables = variables

    def __enter__(self) -> Self:
        with ExitStack() as failing:
            failing.push(self)
            self._folder = Path(self.enter_context(TemporaryDirectory()))
            self.telegram = self.enter_context(TelegramDouble())
            self._variables["TELEGRAM_API_URL"] = self.telegram.url
            self.processes = [self._start(number) for number in range(self._workers)]
            self.wait_until_up()
            self.answer_all(_WARM_CHATS)
            failing.pop_all()
        return self

    def _start(self, number: int) -> Process:
        process = Process(*self._program, self._variables, self._folder / f"{number}.log")
        self.callback(process.kill)
        return process

    def wait_until_up(self) -> None:
        if not wait_for(lambda: all(process.is_up() for process in self.processes), 120):
            raise RuntimeError(f"{self.name} did not start:\n{self.processes[0].log}")

    def kill_and_restart(self, number: int) -> None:
        self.processes[number].kill()
        self.processes[number] = self._start(number)

    def write(self, chat: int) -> str:
        """Send a customer's message, and return its tag."""
        tag, text = new_message(chat)
        self.telegram.say(chat, text)
        return tag

    def answer_all(self, chats: Sequence[int]) -> list[float]:
        """All chats write at once. Return the seconds until each had a reply from the model."""
        earlier = {chat: len(self.telegram.texts(chat)) for chat in chats}
        started = time.monotonic()
        tags = {chat: self.write(chat) for chat in chats}
        for chat, tag in tags.items():
            if not wait_for(lambda chat=chat: self.telegram.texts(chat)[earlier[chat] :], 120):
                raise RuntimeError(f"{self.name} left chat {chat} unanswered:\n{self.processes[0].log}")
            replies = self.telegram.texts(chat)[earlier[chat] :]
            if list(map(tags_answered, replies)) != [[tag]]:
                raise RuntimeError(f"{self.name} sent {replies}, not the model's one reply to {tag}.")
        return [self.telegram.sent_at(chat)[earlier[chat]] - started for chat in chats]
