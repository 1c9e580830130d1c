"""From the paths that an operator names to the files that are read: folders and zips are opened up."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from deskwren.files import at_home
from deskwren.transcripts.problems import TranscriptError
from deskwren.transcripts.reading import reader_for
from deskwren.transcripts.source import Source


def sources_in(paths: Iterable[Path]) -> Iterator[Source]:
    for path in map(at_home, paths):
        files = sorted(one for one in path.rglob("*") if one.is_file()) if path.is_dir() else [path]
        for file in files:
            try:
                source = Source(str(file), file.stat().st_size, partial(io.FileIO, file))
            except OSError as error:
                raise TranscriptError(
                    str(file), f"it cannot be read ({error.strerror}): check the path."
                ) from None
            yield source if file == path or reader_for(source) else replace(source, passed_over="other file")
