import io
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwren.transcripts import errors
from deskwren.transcripts.entries import ReadOptions
from deskwren.transcripts.errors import TranscriptError
from deskwren.transcripts.files.source import HEAD_BYTES, InputFile
from deskwren.transcripts.formats import read_file
from tests.transcripts.messengers.samples import (
    ALL,
    ANDROID,
    CHINESE,
    PLAIN,
    bubble,
    chat,
    entries,
    message,
    page,
    said,
    source,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
LONG = "a" * (errors.MAX_MESSAGE_CHARACTERS + 1)
ASCII_START = "Sam: Still there?\nZoe: Yes.\n" * (HEAD_BYTES // 20)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_unicode_and_line_end_gives_the_clean_result(name, encoding, end):
    assert entries(ALL[name].replace("\n", end).encode(encoding)) == entries(ALL[name])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((ALL[name], "cp1252") for name in ("android", "plain", "html")),
        (CHINESE, "gbk"),
        (ASCII_START + PLAIN, "cp1252"),
        (ASCII_START + CHINESE, "gbk"),
    ],
    ids=["android", "plain", "html", "chinese", "late accent", "late chinese"],
)
def test_an_older_encoding_gives_the_clean_result(text, encoding):
    assert entries(text.encode(encoding)) == entries(text)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(ALL["json"], "cp1252"), ("21/03/25, 09:14 - 王: 好\n21/03/25, 09:15 - Shop: OK\n", "gbk")],
    ids=["json", "chinese"],
)
def test_too_few_letters_to_judge_are_read_in_the_encoding_that_is_named(text, encoding):
    named = replace(source(text.encode(encoding)), named_encoding=encoding)
    assert list(read_file(named, ReadOptions())) == entries(text)


def test_a_broken_character_late_in_a_file_is_named_by_its_line():
    text = PLAIN + ASCII_START
    with pytest.raises(TranscriptError, match=f"line {len(text.splitlines()) + 1}: .* not valid utf-8"):
        entries(text.encode() + b"Sam: \xff\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (b"%PDF-1.7\nA: b\nA: c", "not a text file"),
        (bytes(500), "not a text file"),
    ],
    ids=["empty", "blank", "pdf", "zeros"],
)
def test_a_file_without_text_says_so(content, cause):
    with pytest.raises(TranscriptError, match=f"^export: .*{cause}"):
        entries(content)


@pytest.mark.parametrize(
    "content",
    [
        chat(message(1, 501, LONG)),
        page(bubble(1, LONG, "Zoë")),
        page(bubble(1, "<b>" * 200, "Zoë")),
        page(bubble(1, "<br>" * errors.MAX_PAGE_TAGS, "Zoë")),
        replace(source(ANDROID), size=errors.MAX_FILE_BYTES + 1),
        replace(source(ALL["html"]), size=errors.MAX_PAGE_BYTES + 1),
    ],
    ids=["json message", "html message", "html nesting", "html tags", "file", "page"],
)
def test_past_a_limit_a_file_is_refused(content):
    with pytest.raises(TranscriptError, match="over the limit"):
        list(read_file(content if isinstance(content, InputFile) else source(content), ReadOptions()))


class Endless(io.RawIOBase):
    def __init__(self, start, filler):
        self.left, self.filler, self.given = start.encode(), filler.encode(), 0

    def readable(self):
        return True

    def readinto(self, buffer):
        size = len(buffer)
        data = self.left + self.filler * size
        buffer[:], self.left = data[:size], self.left[size:]
        self.given += size
        assert self.given < errors.MAX_DOCUMENT_BYTES
        return size


TELEGRAM_START = '{"name": "Zoë", "type": "personal_chat", "id": 501, '


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (TELEGRAM_START + '"messages": [{"text": "', "a"),
        (TELEGRAM_START + '"messages": [{"text": ', "["),
        (TELEGRAM_START + '"other": ', "["),
        (ANDROID, "a"),
        (ANDROID, "\n"),
        (PLAIN, "a"),
    ],
    ids=["string", "nesting", "skipped nesting", "line", "lines", "plain line"],
)
def test_an_endless_value_is_refused_without_being_read(start, filler):
    endless = InputFile("export", errors.MAX_FILE_BYTES, lambda: io.BufferedReader(Endless(start, filler)))
    with pytest.raises(TranscriptError, match="over the limit"):
        list(read_file(endless, ReadOptions()))


def gives_storable_messages_or_our_error(data):
    with suppress(TranscriptError):
        for one in said(data):
            assert one.text.strip().encode()
            assert "\0" not in one.text
            assert one.at is None or one.at.utcoffset() is not None


@seeded
@given(st.binary() | st.text().map(str.encode))
def test_any_bytes_give_messages_or_our_error(data):
    gives_storable_messages_or_our_error(data)


@pytest.mark.parametrize("name", ALL)
@seeded
@given(data=st.data())
def test_a_damaged_sample_gives_messages_or_our_error(name, data):
    content = ALL[name].encode()
    pieces = st.binary(max_size=4) | st.sampled_from([b"\n", b": ", b'"', b"[", b"null", b"99", b"</div>"])
    for _ in range(data.draw(st.integers(1, 4))):
        at = data.draw(st.integers(0, len(content)))
        content = content[:at] + data.draw(pieces) + content[at + data.draw(st.integers(0, 20)) :]
    gives_storable_messages_or_our_error(content)
