"""What an import did, or would do."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from deskwren.transcripts.errors import TranscriptError

_SHOWN = 5


class Progress(NamedTuple):
    file: str
    done: int
    total: int | None = None
    """None while the file is being read, and its number of messages while they are being stored."""


class FileRead(NamedTuple):
    file: str
    encoding: str
    columns: str
    """Which of a table's headers were taken for what."""


@dataclass(slots=True)
class ImportReport:
    dry_run: bool = False
    import_id: int | None = None
    """None if no message was stored."""
    read: list[FileRead] = field(default_factory=list)
    """The files that were read to their end."""
    chats: list[str] = field(default_factory=list)
    """Every chat that the files have messages for, new or not."""
    unnamed: list[str] = field(default_factory=list)
    """Those of them whose ids were derived, as nothing said whose they are."""
    added: int = 0
    repeats: int = 0
    left_out: Counter[str] = field(default_factory=Counter)
    facts: int = 0
    """How many the chats did not have before."""
    warnings: list[str] = field(default_factory=list)
    failures: list[TranscriptError] = field(default_factory=list)
    """One for each file of which nothing was stored."""

    @property
    def files(self) -> int:
        return len(self.read)

    def rows(self) -> list[tuple[str, int]]:
        return [
            ("Chats", len(self.chats)),
            ("Messages added", self.added),
            ("Repeats", self.repeats),
            ("Left out", self.left_out.total()),
            *((f"  {reason}", count) for reason, count in self.left_out.most_common()),
            ("Facts found", self.facts),
        ]

    def chats_line(self) -> str:
        return f"Chat ids: {_listed(self.chats) or 'none'}"

    def read_lines(self) -> list[str]:
        """Files that were read alike share a line, so that an odd one among thousands is seen."""
        alike: defaultdict[str, list[str]] = defaultdict(list)
        for file, encoding, columns in self.read:
            alike[f"as {encoding}" + (f", with the columns {columns}" if columns else "")].append(file)
        return [f"Read {_listed(files)} {how}" for how, files in alike.items()]

    def warning_lines(self) -> list[str]:
        return _first_few([f"Warning: {warning}" for warning in dict.fromkeys(self.warnings)], "warnings")

    def lines(self) -> list[str]:
        """Plain text, short enough for a chat message."""
        return [
            *(f"{label}: {count:,}" for label, count in self.rows()),
            self.chats_line(),
            *_first_few(self.read_lines(), "ways of reading"),
            *self.warning_lines(),
            *_first_few([f"Not imported: {failure}" for failure in self.failures], "files not imported"),
            *self._whose_lines(),
        ]

    def _whose_lines(self) -> list[str]:
        if not self.unnamed:
            return []
        if len(self.chats) > 1:
            return [
                f"Whose chats are these? For {len(self.unnamed):,} of them the file does not say. "
                "Once they are imported, join each to its customer with /link CHAT ID."
            ]
        link = f"/link {self.unnamed[0]} ID"
        if not self.dry_run:
            return [f"Join it to its customer's Telegram id with {link}."]
        return [
            "Whose chat is this? Reply to the file with /import-transcript --chat ID, giving the "
            f"customer's Telegram id, or confirm now and send {link} afterwards."
        ]


def _listed(names: list[str]) -> str:
    more = len(names) - _SHOWN
    return ", ".join(names[:_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _first_few(lines: list[str], what: str) -> list[str]:
    more = len(lines) - _SHOWN
    return lines[:_SHOWN] + ([f"And {more:,} more {what}."] if more > 0 else [])
