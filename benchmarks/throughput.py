"""Messages answered a second when many chats write at once, beside the peer and a bot with no memory."""

import argparse
import shlex
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from benchmarks.bots import DESKWREN, FIRST_CHAT, NO_MEMORY, PEER, Bot, print_table
from benchmarks.databases import add_database_flags, scratch_database
from benchmarks.traffic import echoing_model

_SIDES = {"deskwren": DESKWREN, "peer": PEER, "no-memory": NO_MEMORY}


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


def measure(options: argparse.Namespace) -> dict[str, list[list[float]]]:
    """For each side and round, the seconds that each chat waited."""
    folder, chats = Path.cwd(), range(FIRST_CHAT, FIRST_CHAT + options.chats)
    with echoing_model(options.model_delay), ExitStack() as stack:
        variables = {"DATABASE_URL": stack.enter_context(scratch_database(options.database_url))}
        if options.concurrency:
            variables["DESKWREN_CONCURRENCY"] = str(options.concurrency)
        bots = [
            stack.enter_context(Bot(name, options.workers, **variables) if name == DESKWREN else Bot(name))
            for name in ([_SIDES[options.only]] if options.only else _SIDES.values())
        ]
        if options.profile:
            stack.enter_context(_profiling(options.profile, bots[0].processes[0].pid, folder))
        waits: dict[str, list[list[float]]] = {bot.name: [] for bot in bots}
        # The sides run alternately, so that a busy machine slows them equally.
        for _ in range(options.rounds):
            for bot in bots:
                waits[bot.name].append(bot.answer_all(chats))
        return waits


def report(waits: dict[str, list[list[float]]]) -> None:
    rates = {name: [len(one) / max(one) for one in rounds] for name, rounds in waits.items()}
    print_table(
        ["Bot", "Messages a second", "Slowest and fastest round", "Median wait", "Times the peer"],
        [
            [
                name,
                f"{median(rate):.1f}",
                f"{min(rate):.1f} to {max(rate):.1f}",
                f"{median(wait for one in waits[name] for wait in one):.2f} s",
                f"{median(rate) / median(rates[PEER]):.2f}" if PEER in rates else "",
            ]
            for name, rate in rates.items()
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=_SIDES)
    parser.add_argument("--model-delay", type=float, default=0, metavar="SECONDS")
    parser.add_argument("--concurrency", type=int, help="turns at once in each worker")
    parser.add_argument(
        "--profile",
        metavar="COMMAND",
        help="runs during the timed rounds, with {pid} for the first worker, and is then interrupted; "
        "such as 'py-spy record --pid {pid} -o profile.svg'",
    )
    add_database_flags(parser)
    report(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
