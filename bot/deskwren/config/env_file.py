"""Reading `.env` as shop owners write it, and changing it without disturbing what they wrote."""

import io
import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from deskwren.errors import SettingsError
from deskwren.parsing.files import UnreadableFile, read_text

_MAX_BYTES = 1_000_000
_DOUBLE_QUOTED = re.compile(r'"((?:\\.|[^"\\])*)"', re.DOTALL)
_CURLY_QUOTED = re.compile(r"([“”„‘’])(.*)[“”‘’](?:\s+#.*)?")
# A number sign before a digit is part of a name, as in "Joe's #1 Shop".
_COMMENT = re.compile(r"\s+#(?!\d).*")
_SWALLOWED_LINE = re.compile(r"\n\s*(?:export\s+)?[A-Za-z]+_\w+\s*=")
_ASSIGNMENT = re.compile(r"""([^=]*=[ \t]*)("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')?(.*)""", re.DOTALL)
_PLAIN = re.compile(r"[\w.,:/@+-]*", re.ASCII)


def read_env_file(path: Path) -> dict[str, str]:
    return _values(_text(path), path)


def update_env_file(path: Path, changes: Mapping[str, str]) -> None:
    """Set these variables where they stand, or at the end. Only its owner can read the file afterwards."""
    old = _text(path)
    others = {name: value for name, value in _values(old, path).items() if name.upper() not in changes}
    new, missing = "", dict(changes)
    for line in parse_stream(io.StringIO(old)):
        name = (line.key or "").upper()
        new += _reassigned(line.original.string, changes[name]) if name in changes else line.original.string
        missing.pop(name, None)
    if new and not new.endswith("\n"):
        new += "\n"
    new += "".join(f"{name}={_quoted(value)}\n" for name, value in missing.items())
    read_back = {name if name in others else name.upper(): v for name, v in _values(new, path).items()}
    if read_back != others | dict(changes):
        raise SettingsError(f"A value would not read back the same from {path}: set it in the environment.")
    _replace(path, new)


def _reassigned(line: str, value: str) -> str:
    start, _, end = line.rpartition(written := line.strip())
    parts = _ASSIGNMENT.fullmatch(written)
    assert parts
    # A comment needs a space before it. After an empty value, that space was matched with the `=`.
    comment = _COMMENT.search(parts[1][-1] + parts[3])
    assigned = parts[1].rstrip() + _quoted(value)
    return f"{start}{assigned}{'  ' + comment[0].lstrip() if comment else ''}{end}"


def _quoted(value: str) -> str:
    if _PLAIN.fullmatch(value):
        return value
    # Compose and shells read the file too, and expand a $ between any other quotes.
    if not re.search(r"['\\]", value):
        return f"'{value}'"
    return '"' + re.sub(r'(["\\])', r"\\\1", value) + '"'


def _replace(path: Path, text: str) -> None:
    target = path.resolve()
    try:
        # The temporary file is private from its first byte, and a crash leaves the old file whole.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".env-") as folder:
            temporary = Path(folder) / "temporary"
            temporary.touch(0o600)
            with temporary.open("w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            # Under sudo, the worker's user must not lose its own file.
            if os.name == "posix" and os.geteuid() == 0 and target.exists():
                os.chown(temporary, target.stat().st_uid, target.stat().st_gid)
            temporary.replace(target)
    except OSError as error:
        raise SettingsError(
            f"{path} cannot be written ({error.strerror}): run this in a folder that you may write to."
        ) from None


def _text(path: Path) -> str:
    try:
        return read_text(path, _MAX_BYTES) if path.is_file() else ""
    except UnreadableFile as error:
        raise SettingsError(str(error)) from None


def _values(text: str, path: Path) -> dict[str, str]:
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
    return _COMMENT.sub("", written).strip()
