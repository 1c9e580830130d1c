"""A worker's CPU time and SQL statements for each message, beside the first release and two other bots."""

import argparse
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import counted_worker
from benchmarks.bots import DESKWREN, FIRST_CHAT, NO_MEMORY, PEER, Bot, print_table
from benchmarks.databases import add_database_flags, scratch_database
from benchmarks.released import RELEASE, ROOT, released_code
from benchmarks.traffic import echoing_model
from deskwren.knowledge.articles import add_text
from deskwren_storage.store import Store
from tests.doubles import ModelDouble

RELEASED, WITH_SHOP = f"Commit {RELEASE}", "deskwren, with a whole shop in the prefix"
_SIDES = {"deskwren": DESKWREN, "shop": WITH_SHOP, "released": RELEASED, "peer": PEER, "no-memory": NO_MEMORY}
# The ceiling that `deskwren init` sets for a hosted model. The shop nearly fills its share of that.
_PROMPT_TOKENS = "12000"
_WARMING_ROUNDS, _WARMING_CHATS = 3, range(333001, 333021)
_GOODS = ("lamp", "kettle", "teapot", "rug", "jacket", "mirror", "blanket", "vase", "clock", "stool")
_ARTICLES = Path(__file__).with_name("shop_articles.txt").read_text(encoding="utf-8").split("\n\n")


@dataclass(frozen=True, slots=True)
class Round:
    cpu_ms: float
    """For each message."""
    rate: float
    """Messages a second."""


def _load_shop(url: str) -> None:
    with Store.open(url) as store, store.writing() as tx:
        for number, item in enumerate(_GOODS):
            for kind, article in enumerate(_ARTICLES):
                add_text(
                    tx, f"{item}-{kind}.md", article.format(item=item, n=number + 2, m=number + kind + 20)
                )


@contextmanager
def _running(name: str, options: argparse.Namespace, *, counted: bool = False) -> Iterator[Bot]:
    with ExitStack() as stack:
        if name in (PEER, NO_MEMORY):
            yield stack.enter_context(Bot(name))
            return
        url = stack.enter_context(scratch_database(options.database_url))
        if name == WITH_SHOP:
            _load_shop(url)
        variables = {"DATABASE_URL": url, "DESKWREN_PROMPT_TOKENS": _PROMPT_TOKENS}
        variables |= dict(setting.split("=", 1) for setting in options.set)
        if options.concurrency:
            variables["DESKWREN_CONCURRENCY"] = str(options.concurrency)
        module = [counted_worker.__name__] if counted else ["deskwren", "run"]
        code = stack.enter_context(released_code()) if name == RELEASED else ROOT
        yield stack.enter_context(Bot(name, options.workers, module=module, code=code, **variables))


@contextmanager
def _profiling(command: str, pid: int, folder: Path) -> Iterator[None]:
    profiler = subprocess.Popen(
        shlex.split(command.replace("{pid}", str(pid))), cwd=folder, stdout=sys.stderr
    )
    try:
        yield
    finally:
        profiler.send_signal(signal.SIGINT)
        profiler.wait()


def _round(bot: Bot, model: ModelDouble, chats: Sequence[int]) -> Round:
    before = sum(process.cpu_seconds for process in bot.processes)
    waits = bot.answer_all(chats)
    # What a bot does after replying counts too, such as the peer's calls to update its memory.
    calls = None
    while calls != (calls := len(model.calls)):
        time.sleep(0.1)
    if bot.name == WITH_SHOP and model.replies[-1].marked_prefix.count("\n> ") < len(_GOODS) * len(_ARTICLES):
        raise RuntimeError("The shop is not whole in the prompt's prefix.")
    spent = sum(process.cpu_seconds for process in bot.processes) - before
    return Round(1000 * spent / len(chats), len(chats) / max(waits))


def _statements(bot: Bot, chats: Sequence[int], rounds: int) -> float:
    def so_far() -> int:
        return sum(process.log.count(counted_worker.PREFIX) for process in bot.processes)

    before = so_far()
    for _ in range(rounds):
        bot.answer_all(chats)
    return (so_far() - before) / len(chats) / rounds


def measure(options: argparse.Namespace) -> tuple[dict[str, list[Round]], dict[str, float]]:
    """For each side, its rounds, and its statements for each message."""
    folder, chats = Path.cwd(), range(FIRST_CHAT, FIRST_CHAT + options.chats)
    names = [_SIDES[side] for side in options.only or _SIDES]
    rounds: dict[str, list[Round]] = {name: [] for name in names}
    statements = {}
    with echoing_model(options.model_delay) as model:
        with ExitStack() as stack:
            bots = [stack.enter_context(_running(name, options)) for name in names]
            # A chat's later messages take paths that compile patterns and fill caches on their first use.
            for bot in bots * _WARMING_ROUNDS:
                _round(bot, model, _WARMING_CHATS)
            if options.profile:
                stack.enter_context(_profiling(options.profile, bots[0].processes[0].pid, folder))
            # The sides run alternately, so that a busy machine slows them equally.
            for _ in range(options.rounds):
                for bot in bots:
                    rounds[bot.name].append(_round(bot, model, chats))
        # Counting costs CPU time, so it has workers of its own.
        for name in names if options.count else ():
            if name not in (PEER, NO_MEMORY):
                with _running(name, options, counted=True) as bot:
                    statements[name] = _statements(bot, chats, options.rounds)
    return rounds, statements


def report(rounds: dict[str, list[Round]], statements: dict[str, float]) -> None:
    cpu = {name: [one.cpu_ms for one in side] for name, side in rounds.items()}
    first = next(iter(cpu))
    print_table(
        [
            "Bot",
            "CPU ms a message",
            "Least and most",
            "The first row's is",
            "Statements",
            "Messages a second",
        ],
        [
            [
                name,
                f"{median(times):.1f}",
                f"{min(times):.1f} to {max(times):.1f}",
                f"{sum(cpu[first]) / sum(times):.2f} of it",
                f"{statements[name]:.1f}" if name in statements else "",
                f"{median(one.rate for one in rounds[name]):.1f}",
            ]
            for name, times in cpu.items()
        ],
    )
    if {DESKWREN, WITH_SHOP} <= cpu.keys():
        print(f"\nA whole shop costs {sum(cpu[WITH_SHOP]) / sum(cpu[DESKWREN]):.2f} times as much as none.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=_SIDES, nargs="+")
    parser.add_argument("--no-count", dest="count", action="store_false", help="do not count statements")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="settings for deskwren")
    parser.add_argument("--model-delay", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--concurrency", type=int, help="turns at once in each worker")
    parser.add_argument(
        "--profile",
        metavar="COMMAND",
        help="runs during the timed rounds, with {pid} for the first worker, and is then interrupted; "
        "such as 'py-spy record --pid {pid} -o profile.svg'",
    )
    add_database_flags(parser)
    report(*measure(parser.parse_args()))


if __name__ == "__main__":
    main()
