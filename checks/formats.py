"""Read every sample in a folder of formats, and compare what is found with the table in its README.

python -m checks.formats FOLDER
"""

import argparse
import re
import sys
from collections import Counter
from pathlib import Path

from deskwren.transcripts.entries import DateOrder, FileMessage, LeftOut, ReadOptions
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.files.discover import sources_in
from deskwren.transcripts.formats import read_file


def rows(folder):
    """Each sample with its counts. Readers have their own words for speakers and reasons, so only the
    number of messages of each speaker and the sum of what is left out are compared."""
    for line in (folder / "README.md").read_text(encoding="utf-8").splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if len(cells) == 7 and cells[0].startswith("`"):
            file, _, _, conversations, text, senders, left_out = cells
            yield (
                file.strip("`"),
                {
                    "conversations": int(conversations),
                    "text": int(text),
                    "senders": sorted(map(int, re.findall(r"\((\d+)\)", senders))),
                    "left out": sum(map(int, re.findall(r"\d+", left_out))),
                },
            )


def counts(path, options):
    entries = [entry for source in sources_in([path]) for entry in read_file(source, options)]
    speakers = Counter(entry.speaker for entry in entries if isinstance(entry, FileMessage))
    return {
        "conversations": len({entry.conversation.key for entry in entries}),
        "text": speakers.total(),
        "senders": sorted(speakers.values()),
        "left out": sum(isinstance(entry, LeftOut) for entry in entries),
    }


def differences(path, expected):
    try:
        try:
            found = counts(path, ReadOptions())
        except Unclear as unclear:
            if unclear.option != "date_order":
                raise
            print(f"     {path.name} asks for the order of its dates, and is read with the day first")
            found = counts(path, ReadOptions(date_order=DateOrder.DAY_FIRST))
    except TranscriptError as error:
        return [str(error)]
    return [f"{what} {found[what]}, not {count}" for what, count in expected.items() if found[what] != count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    results = {file: differences(folder / file, expected) for file, expected in rows(folder)}
    for file, wrong in results.items():
        print("FAIL" if wrong else "ok  ", file, "; ".join(wrong))
    right = sum(not wrong for wrong in results.values())
    print(f"{right} of {len(results)} samples give their counts")
    return 0 if results and right == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
