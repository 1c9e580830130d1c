"""A file to be read, whether it lies on disk or inside a zip."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TextIO, cast

from deskwren.parsing.files import NotText, detect_encoding, open_text
from deskwren.transcripts.errors import MAX_LINE_CHARACTERS, TranscriptError

HEAD_BYTES = 256 * 1024
CODE_FENCE = re.compile(r"^[ \t]{0,8}(?:`{3,9}|~{3,9})[\w \t-]{0,20}$", re.MULTILINE)
# A log that was saved from a terminal has these around its lines.
COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")


@dataclass(frozen=True)
class InputFile:
    name: str
    """Only for error messages and reports. The format is detected from the content."""
    size: int
    open: Callable[[], IO[bytes]]
    """Gives a fresh stream each time, so that a reader can go through the file twice."""
    named_encoding: str | None = None
    """As `parsing.files.checked_encoding` spells it."""
    later_pages: Sequence["InputFile"] = ()
    """The files that continue its conversation, in order."""
    skipped_as: str = ""
    """What it is, such as "attachment", if it came in a folder or a zip and is no transcript."""

    @cached_property
    def encoding(self) -> str:
        with self.open() as stream:
            if encoding := self.named_encoding or detect_encoding(stream):
                return encoding
        raise NotText

    @cached_property
    def is_binary(self) -> bool:
        """Told from the first bytes alone, so that a folder of media is passed over quickly."""
        # A short text in one of these can look like binary.
        if (self.named_encoding or "").startswith(("utf-16", "utf-32")):
            return False
        with self.open() as stream:
            return detect_encoding(io.BytesIO(stream.read(4096))) is None

    @cached_property
    def head(self) -> str:
        """The start of the text, by which a reader recognises its format. It may end anywhere."""
        return CODE_FENCE.sub("", self._start) if self._is_fenced else self._start

    @cached_property
    def _start(self) -> str:
        with self.open() as stream:
            text = stream.read(HEAD_BYTES).decode(self.encoding, errors="replace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @property
    def _is_fenced(self) -> bool:
        """Whether it was copied from Markdown, or from a model's answer, with the fence around it."""
        return bool(CODE_FENCE.match(self._start.lstrip()))

    @contextmanager
    def text(self) -> Iterator[TextIO]:
        """The whole text as a stream, with no byte order mark and with `\\n` for its line ends."""
        with open_text(self.open(), self.encoding) as text:
            yield cast(TextIO, _Unfenced(text)) if self._is_fenced else text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and without colour codes or trailing space."""
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_CHARACTERS:
                    cause = f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters: shorten it."
                    raise TranscriptError(self.name, cause, f"line {number}")
                yield number, COLOUR_CODE.sub("", line).rstrip()


class _Unfenced:
    """A text in which the lines of code fences are blank, so that the others keep their numbers."""

    def __init__(self, text: TextIO) -> None:
        self._text = text

    def read(self, size: int = -1) -> str:
        # A fence must not be cut in two.
        return CODE_FENCE.sub("", self._text.read(size) + self._text.readline(40)) if size else ""

    def readline(self, size: int = -1) -> str:
        return CODE_FENCE.sub("", self._text.readline(size))
