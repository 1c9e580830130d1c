"""Reading the questions of an evaluation, from JSON Lines or a table."""

import io
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deskwren.errors import DeskwrenError
from deskwren.parsing.files import UnreadableFile
from deskwren.parsing.tables import NoHeader, TableError, read_table, usual_headers
from deskwren.parsing.workbooks import Sheet, read_as_sheets
from deskwren.text.sanitize import one_line, storable

MAX_FILE_BYTES = 20_000_000
LABELS = ("id", "kind", "language")
_ALTERNATIVES = "|"
_JSON = re.compile(r'\A\s*(?:\[\s*)?\{|^\{"', re.MULTILINE)
# Questions are often pasted from a chat with a model.
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_NOT_BLANK = re.compile(r"[^\s\ufeff]")


class BadQuestions(DeskwrenError):
    pass


@dataclass(frozen=True, slots=True)
class Question:
    turns: list[str]
    """The customer's messages, sent one after another. The reply to the last one is scored."""
    answers: list[str] = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)
    labels: Mapping[str, Any] = field(default_factory=dict)
    """Those of `LABELS` that it has. They are passed on to its result."""


def read_questions(path: Path, encoding: str | None = None) -> list[Question]:
    """The whole file is checked here, before any model call is paid for."""
    sheets = read_file(path, encoding)
    if _JSON.search(sheets[0].text):
        questions = [_from_json(place, one) for place, one in json_objects(path.name, sheets[0].text)]
    else:
        questions = _from_sheets(path.name, sheets)
    if not questions:
        raise BadQuestions(f"{path.name} has no questions: write one on each line.")
    return questions


def read_file(path: Path, encoding: str | None = None) -> list[Sheet]:
    """A text file is one sheet, which has no name."""
    try:
        sheets, _ = read_as_sheets(path, encoding, MAX_FILE_BYTES)
    except UnreadableFile as error:
        raise BadQuestions(f"{path.name}: {error}") from None
    return [sheet if sheet.name else Sheet("", _CODE_FENCE.sub("", sheet.text)) for sheet in sheets]


def json_objects(name: str, text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each object with its place in the file. They may be spread over lines, or be in one array."""
    decoder, end, line = json.JSONDecoder(), 0, 1
    while found := _NOT_BLANK.search(text, end):
        line += text.count("\n", end, found.start())
        place = f"{name}, line {line}"
        try:
            value, end = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else "too large"
            raise BadQuestions(f"{place}: it is not valid JSON ({cause}): mend or delete it.") from None
        line += text.count("\n", found.start(), end)
        for number, one in enumerate(value if isinstance(value, list) else [value], 1):
            within = f"{place}, item {number}" if isinstance(value, list) else place
            if not isinstance(one, dict):
                raise BadQuestions(f'{within}: it is not an object: write one such as {{"turns": ["Hi"]}}.')
            yield within, one


def _from_json(place: str, given: dict[str, Any]) -> Question:
    fields = {key.strip().lower(): value for key, value in given.items()}

    def texts(*keys: str) -> list[str]:
        key = next((key for key in keys if fields.get(key) is not None), None)
        value = fields[key] if key else []
        values = value if isinstance(value, list) else [value]
        if any(isinstance(one, bool) or not isinstance(one, str | int | float) for one in values):
            raise BadQuestions(f"{place}: {key} holds something other than text: give text, or a list of it.")
        return [text for one in values if (text := storable(str(one)).strip())]

    if not (turns := texts("turns", "question")):
        raise BadQuestions(f'{place}: it has no turns: list the customer\'s messages in "turns".')
    labels = {key: fields[key] for key in LABELS if fields.get(key) is not None}
    return Question(turns, texts("answer", "answers"), texts("evidence"), labels)


def _from_sheets(name: str, sheets: list[Sheet]) -> list[Question]:
    """A workbook's sheets that have no questions, such as notes, are passed over."""
    questions: list[Question] = []
    headless = []
    for sheet in (sheet for sheet in sheets if sheet.text.strip()):
        try:
            questions += _from_table(sheet.text)
        except NoHeader as error:
            headless.append(one_line(", ".join(error.headers))[:120])
        except TableError as error:
            raise BadQuestions(f"{name}{f', sheet {sheet.name}' if sheet.name else ''}, {error}") from None
    if headless and not questions:
        raise BadQuestions(
            f"{name} has no question and answer columns (it has: {headless[0]}): "
            "put a row with the headers question and answer at the top."
        )
    return questions


def _from_table(text: str) -> Iterator[Question]:
    usual = usual_headers("question_columns")
    names = {column: usual[column] for column in ("question", "answer")}
    names |= {column: [column] for column in ("evidence", *LABELS)}
    table = read_table(io.StringIO(storable(text)), names, lambda found: {"question", "answer"} <= set(found))
    for row in table.rows:
        if not row["question"]:
            raise TableError("it has no question: write one, or delete the row.", row.number)
        labels = {key: row[key] for key in LABELS if row[key]}
        yield Question([row["question"]], _listed(row["answer"]), _listed(row["evidence"]), labels)


def _listed(cell: str) -> list[str]:
    return [one.strip() for one in cell.split(_ALTERNATIVES) if one.strip()]
