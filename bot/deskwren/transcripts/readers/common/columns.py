"""The columns of a transcript that comes as a table, by their usual names or as the operator names them."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cache

from deskwren.language.cues import words
from deskwren.parsing.tables import NoHeader, Table, TableError, header_key, read_table, usual_headers
from deskwren.transcripts.errors import TranscriptError, Unclear
from deskwren.transcripts.files.source import InputFile

_WRAPPED_ID = re.compile(r"""="(\d+)"|'(\d+)|(\d+)\.0""")
NAMEABLE = ("text", "speaker", "role", "chat", "time", "private", "public", "input", "output")
_SIDES = ("speaker", "role", "inbound", "outbound", "kind")


def truth(cell: str) -> bool | None:
    return _truths().get(header_key(cell))


@cache
def _truths() -> dict[str, bool]:
    return {
        header_key(word): answer == "yes" for answer in ("yes", "no") for word in words(f"cells.{answer}")
    }


def plain_id(cell: str) -> str:
    """Without what a spreadsheet or a data frame wraps it in: `="0041"`, `'0041`, `41.0`."""
    wrapped = _WRAPPED_ID.fullmatch(cell)
    return "".join(wrapped.groups("")) if wrapped else cell


@contextmanager
def opened_table(source: InputFile, named: Mapping[str, str], *, paired: bool) -> Iterator[Table]:
    """A `paired` table has a question and its answer in each row, and any other has a message."""
    if unknown := [column for column in named if column not in NAMEABLE]:
        cause = f"--columns has no column called {unknown[0]}: use {', '.join(NAMEABLE)}."
        raise Unclear(source.name, cause, "columns")
    usual = usual_headers("transcript_columns")
    # A table may have several, such as a direction and a type.
    usual["second kind"] = usual["third kind"] = usual["kind"]
    if paired:
        named = {"input" if column == "text" else column: header for column, header in named.items()}
        # A ticket's question may be called its body, but a column that is called a question comes first.
        usual["input"] += usual.pop("text")
    else:
        del usual["input"], usual["output"]
    names = {column: [header] for column, header in named.items()}
    names |= {column: headers for column, headers in usual.items() if column not in named}

    def enough(found: Collection[str]) -> bool:
        messages = "text" in found and any(column in found for column in _SIDES)
        return all(column in found for column in named) and (messages or {"input", "output"} <= set(found))

    try:
        with source.text() as stream:
            yield read_table(stream, names, enough)
    except NoHeader as error:
        headers = [header[:40] for header in error.headers[:30]]
        known = set(map(header_key, error.headers))
        absent = [header for header in named.values() if header_key(header) not in known]
        cause = f"there is no column {absent[0]}" if absent else "the columns of text and speaker are unclear"
        remedy = (
            "name them with --columns text=HEADER,speaker=HEADER (also role, chat, time, private, public), "
            "or input=HEADER,output=HEADER if a row has a question and its answer"
        )
        cause = f"{cause}: {remedy}. The headers are {', '.join(headers)}."
        raise Unclear(source.name, cause, "columns", headers) from None
    except TableError as error:
        raise TranscriptError(source.name, error.cause, error.place) from None
