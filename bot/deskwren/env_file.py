"""Reading `.env` as shop owners write it."""

import io
import re
from pathlib import Path

from dotenv.parser import parse_stream

from deskwren.errors import SettingsError
from deskwren.files import UnreadableFile, read_text

_MAX_BYTES = 1_000_000
_DOUBLE_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"', re.DOTALL)
_CURLY_QUOTED = re.compile(r"([“”„‘’])(.*)[“”‘’](?:\s+#.*)?")
# A number sign before a digit is part of a name, as in "Joe's #1 Shop".
_REMARK = re.compile(r"\s+#(?!\d).*")
_SWALLOWED_LINE = re.compile(r"\n\s*(?:export\s+)?[A-Za-z]+_\w+\s*=")


def read_env_file(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    try:
        text = read_text(path, _MAX_BYTES)
    except UnreadableFile as error:
        raise SettingsError(str(error)) from None
    values = {}
    for line in parse_stream(io.StringIO(text)):
        written = line.original.string.lstrip()
        if line.error or (line.key and (line.value is None or _SWALLOWED_LINE.search(line.value))):
            number = line.original.line + line.original.string.removesuffix(written).count("\n")
            raise SettingsError(
                f"Line {number} of {path} cannot be read: "
                "write it as NAME=value, with any quotes closed, or start it with #."
            )
        if line.key and line.value is not None:
            values[line.key] = _value(written.partition("=")[2], line.value)
    return values


def _value(written: str, parsed: str) -> str:
    bare = written.strip()
    if bare.startswith("'"):
        return parsed
    # The parser would turn the \b of a pattern, or the \n of a Windows path, into a control character.
    if quoted := _DOUBLE_QUOTED.match(bare):
        return re.sub(r'\\(["\\])', r"\1", quoted[1])
    if quoted := _CURLY_QUOTED.fullmatch(bare):
        return quoted[2]
    return _REMARK.sub("", written).strip()
