"""Why a file cannot be imported, and the size limits."""

from collections.abc import Sequence

from deskwren.errors import DeskwrenError


class TranscriptError(DeskwrenError):
    def __init__(self, file: str, cause: str, place: str = "") -> None:
        super().__init__(f"{file}{', ' if place else ''}{place}: {cause}")


class Unclear(TranscriptError):
    """The operator can settle it with one option. The cause names that option's flag."""

    def __init__(
        self, file: str, cause: str, option: str, choices: Sequence[str] = (), place: str = ""
    ) -> None:
        super().__init__(file, cause, place)
        self.option = option
        """`agent`, `chat`, `date_order` or `columns`."""
        self.choices = choices


MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 4096 * MEGABYTE
"""For a format that is read as a stream."""
MAX_DOCUMENT_BYTES = 64 * MEGABYTE
"""For what must be held whole, such as a help desk's JSON or one line of JSON Lines."""
MAX_PAGE_BYTES = 16 * MEGABYTE
MAX_PAGE_TAGS = 300_000
"""For one page of Telegram's HTML, which holds 1,000 messages."""
MAX_UNPACKED_BYTES = 4096 * MEGABYTE
"""For the text files of one zip together. Media is never unpacked."""
MAX_ZIP_DIRECTORY_BYTES = 16 * MEGABYTE
"""For a zip's list of its files, which is held whole: room for over 100,000 of them."""
MAX_RECORD_BYTES = 4 * MEGABYTE
"""For one message of a streamed JSON file, with all its fields."""
MAX_NESTING = 100
MAX_MESSAGE_CHARACTERS = 200_000
MAX_LINE_CHARACTERS = MAX_MESSAGE_CHARACTERS + 1_000
"""For a line of WhatsApp or plain text: a message, with its time and its speaker."""


def in_megabytes(size: int) -> str:
    return f"{size // MEGABYTE:,} MB"
