"""A file to be read, whether it lies on disk or inside a zip."""

import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TextIO

from deskwren.files import encoding_of, is_binary
from deskwren.transcripts.limits import MAX_LINE_CHARACTERS
from deskwren.transcripts.problems import TranscriptError

HEAD_BYTES = 256 * 1024


@dataclass(frozen=True)
class Source:
    name: str
    """For messages only: what a file is, is told by its content."""
    size: int
    open: Callable[[], IO[bytes]]
    """Gives a fresh stream each time, so that a reader can go through the file twice."""
    later_pages: Sequence["Source"] = ()
    """The files that go on with its conversation, in order."""
    passed_over: str = ""
    """What it is, such as "attachment", if it came in a folder or a zip and is no transcript."""

    @cached_property
    def _first_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        sample = self._first_bytes
        if len(sample) < HEAD_BYTES:
            return encoding_of(sample, whole=True)
        if sample.isascii() and b"\0" not in sample:
            # Plain letters fit every encoding; the first other character may come much later.
            with self.open() as stream:
                while (sample := stream.read(HEAD_BYTES)) and sample.isascii():
                    pass
                sample = b" " + sample + stream.read(HEAD_BYTES)
        return encoding_of(sample)

    @cached_property
    def head(self) -> str:
        """The start of the text, by which a reader recognises its format. It may end anywhere."""
        text = self._first_bytes.decode(self.encoding, errors="replace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def is_binary(self) -> bool:
        """Told from the first bytes alone, so that a folder of media is passed over quickly."""
        with self.open() as stream:
            return is_binary(stream.read(4096))

    def text(self) -> TextIO:
        """The whole text as a stream, with no byte order mark and with `\\n` for its line ends."""
        return io.TextIOWrapper(self.open(), encoding=self.encoding)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and without trailing space. An overlong one is refused."""
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_CHARACTERS + 1), ""), 1):
                line = line.removesuffix("\n")
                if len(line) > MAX_LINE_CHARACTERS:
                    cause = f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters: shorten it."
                    raise TranscriptError(self.name, cause, f"line {number}")
                yield number, line.rstrip()
