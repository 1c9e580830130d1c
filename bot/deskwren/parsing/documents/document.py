"""What converting a PDF or Word file gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from deskwren.parsing.files import UnreadableFile

MAX_CHARACTERS = 500_000


class UnreadableDocument(UnreadableFile):
    """Its message follows the file's name: "terms.pdf is locked..."."""


class NoText(UnreadableDocument):
    def __init__(self) -> None:
        super().__init__("is scanned or empty, with no text to read: add the original, or run OCR on it.")


class Locked(UnreadableDocument):
    def __init__(self) -> None:
        super().__init__("is locked with a password: save a copy without one.")


class TooMuchText(UnreadableDocument):
    def __init__(self) -> None:
        super().__init__(f"has over {MAX_CHARACTERS:,} characters of text: split it.")


@dataclass(frozen=True, slots=True)
class Document:
    html: str
    unread_pages: Sequence[int] = ()
    """Pages that are scans, and the first of those past the pages that were asked for."""
