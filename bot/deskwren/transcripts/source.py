"""A file to be read, whether it lies on disk or inside a zip."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import IO, TextIO

from deskwren.files import encoding_of

HEAD_BYTES = 256 * 1024


@dataclass(frozen=True)
class Source:
    name: str
    """For messages only: what a file is, is told by its content."""
    size: int
    open: Callable[[], IO[bytes]]
    """Gives a fresh stream each time, so that a reader can go through the file twice."""

    @cached_property
    def _first_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read(HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        return encoding_of(self._first_bytes)

    @cached_property
    def head(self) -> str:
        """The start of the text, by which a reader recognises its format. It may end anywhere."""
        text = self._first_bytes.decode(self.encoding, errors="replace")
        return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def text(self) -> TextIO:
        """The whole text as a stream, with no byte order mark and with `\\n` for its line ends."""
        return io.TextIOWrapper(self.open(), encoding=self.encoding)
