"""Model calls, prompt size and facts still shown, for each strategy, the full transcript and the peer."""

import argparse
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean

from benchmarks import conversations
from benchmarks.cost_plot import Series, draw
from benchmarks.sides import Deskwren, FullTranscript, LangChain, Measured, Side, play, scripted_model
from deskwren.config.settings import Strategy

PEER = "LangChain"
LAST_TURNS = 10
_LOOKS = {
    "deskwren summary_buffer": ("#0b6e4f", "solid"),
    "deskwren window": ("#1f78c1", "solid"),
    "deskwren summary": ("#8e5bb5", "solid"),
    "Full transcript": ("#7b8490", "solid"),
    PEER: ("#d9622b", "solid"),
    f"{PEER}, all entities": ("#e9a178", "dashed"),
}


def measure(chosen: Sequence[conversations.Conversation]) -> dict[str, list[Measured]]:
    with scripted_model() as model, ExitStack() as workers:
        sides: dict[str, Side] = {
            f"deskwren {strategy}": workers.enter_context(Deskwren(strategy))
            for strategy in (Strategy.SUMMARY_BUFFER, Strategy.WINDOW, Strategy.SUMMARY)
        }
        sides["Full transcript"] = FullTranscript()
        sides[PEER] = LangChain()
        sides[f"{PEER}, all entities"] = LangChain(whole_store=True)
        return play(model, sides, chosen)


def share_shown(turns: Sequence[Measured]) -> float:
    late = [turn for turn in turns if turn.number > conversations.TURNS - LAST_TURNS]
    return sum(turn.facts_shown for turn in late) / sum(turn.facts for turn in late)


def print_table(measured: dict[str, list[Measured]]) -> None:
    print(
        "| Chats | Memory | Calls a turn | Of those, second drafts "
        "| Prompt characters a turn | Ratio to LangChain | Facts shown |"
    )
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |")
    for title, sources in conversations.GROUPS.items():
        group = {name: [turn for turn in turns if turn.source in sources] for name, turns in measured.items()}
        characters = {name: fmean(turn.characters for turn in turns) for name, turns in group.items()}
        for name, turns in group.items():
            print(
                f"| {title} | {name} | {fmean(turn.calls for turn in turns):.2f} "
                f"| {fmean(turn.second_drafts for turn in turns):.2f} | {characters[name]:,.0f} "
                f"| {characters[name] / characters[PEER]:.2f} | {share_shown(turns):.0%} |"
            )


def series(name: str, turns: Sequence[Measured]) -> Series:
    numbers = range(1, conversations.TURNS + 1)
    tokens = [fmean(turn.tokens for turn in turns if turn.number == number) for number in numbers]
    return Series(name, *_LOOKS[name], tokens, fmean(turn.calls for turn in turns), share_shown(turns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=conversations.DEFAULT_FOLDER)
    parser.add_argument("--each", type=int, choices=range(1, 11), default=10, help="conversations a source")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="also draw the picture, as .png or .svg")
    arguments = parser.parse_args()
    chosen = conversations.load(arguments.folder, arguments.each)
    measured = measure(chosen)
    print_table(measured)
    if arguments.plot:
        draw(
            [series(name, turns) for name, turns in measured.items()], len(chosen), LAST_TURNS, arguments.plot
        )


if __name__ == "__main__":
    main()
