"""How long a customer waits for a reply from deskwren and from the peer, with a 150 ms model."""

import argparse
from pathlib import Path
from statistics import median

from benchmarks import conversations
from benchmarks.sides import Deskwren, LangChain, play, scripted_model
from deskwren.config.settings import Strategy

MODEL_SECONDS = 0.15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=conversations.DEFAULT_FOLDER)
    parser.add_argument("--each", type=int, choices=range(1, 11), default=2, help="conversations a source")
    arguments = parser.parse_args()
    chosen = conversations.load(arguments.folder, arguments.each)
    with scripted_model() as model, Deskwren(Strategy.SUMMARY_BUFFER) as deskwren:
        model.delay_seconds = MODEL_SECONDS
        measured = play(model, {"deskwren": deskwren, "peer": LangChain()}, chosen)

    print("| Chats | deskwren | LangChain | Ratio | LangChain, replying before it saves | Ratio |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for title, sources in conversations.GROUPS.items():
        ours, theirs = ([turn for turn in turns if turn.source in sources] for turns in measured.values())
        wait = median(turn.reply_seconds for turn in ours)
        usual = median(turn.finish_seconds for turn in theirs)
        early = median(turn.reply_seconds for turn in theirs)
        print(
            f"| {title} | {wait * 1000:.0f} ms | {usual * 1000:.0f} ms | {wait / usual:.2f} "
            f"| {early * 1000:.0f} ms | {wait / early:.2f} |"
        )


if __name__ == "__main__":
    main()
