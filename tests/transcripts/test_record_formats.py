"""What holds for every format that comes as JSON objects or as rows."""

import json
import random

import pytest

from deskwren.transcripts.entries import FileMessage
from deskwren.transcripts.errors import TranscriptError
from tests.transcripts.record_samples import ANSWERED, ASKED, JSON_SAMPLES, TABLE, left_out, read, said

SAMPLES = {
    name: (chat, json.dumps(value, ensure_ascii=False, indent=1))
    for name, (chat, value) in JSON_SAMPLES.items()
}
SAMPLES["table"] = ("csv:0041", TABLE)
ODD_VALUES = [None, True, -1, 1e400, 10**30, "", "x", "\ud800", "²", [], [[]], [1], {}, {"id": {}}]


@pytest.mark.parametrize("name", SAMPLES)
def test_the_exchange_is_read_and_the_rest_is_counted(name):
    chat, text = SAMPLES[name]
    found = [(one.conversation.chat, one.role, one.text) for one in said(text)]
    assert found == [(chat, "customer", ASKED), (chat, "agent", ANSWERED)]
    assert len(left_out(text)) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_saved_on_windows_reads_the_same(name, encoding):
    text = SAMPLES[name][1]
    # Three accents are too few to tell French from Czech.
    named = encoding if encoding == "cp1252" else None
    assert said(("\r\n" + text.replace("\n", "\r\n")).encode(encoding), encoding=named) == said(text)


@pytest.mark.parametrize("fenced", ["```jsonl\n{}\n```\n", "\n~~~\r\n{}\r\n~~~", "```JSON\n{}\n"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_inside_a_code_fence_reads_the_same(name, fenced):
    text = SAMPLES[name][1]
    assert said(fenced.format(text)) == said(text)


@pytest.mark.parametrize(
    ("fenced", "line"), [("Here it is:\n```\n{}\n```", 2), ("```\n{}\n```\nAnything else?", 4)]
)
def test_words_outside_a_code_fence_are_named_by_their_line(fenced, line):
    with pytest.raises(TranscriptError, match=f"line {line}"):
        said(fenced.format('{"input": "Hi", "output": "Hello"}'))


def test_a_remark_above_json_lines_is_named_and_makes_no_table_of_them():
    with pytest.raises(TranscriptError, match="start on line 2"):
        said("# exported today\n" + '{"input":"Hi","output":"Hello"}\n' * 3)


def assert_entries_or_a_foreseen_error(content):
    try:
        entries = read(content)
    except TranscriptError as error:
        # An error that no reader foresaw is kept as the cause.
        unforeseen = error.__cause__
    else:
        unforeseen = None
        messages = [one for one in entries if isinstance(one, FileMessage)]
        assert all(one.text.strip() and (one.at is None or one.at.tzinfo) for one in messages)
    assert unforeseen is None, content


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_bytes_give_entries_or_our_error(name):
    chance = random.Random(name)
    for _ in range(200):
        data = SAMPLES[name][1].encode()
        at = chance.randrange(len(data))
        inserted = bytes(chance.choices(b'{}[]",:;\\\n\0\xff9', k=chance.randrange(3)))
        assert_entries_or_a_foreseen_error(data[:at] + inserted + data[at + chance.choice([0, 1, 9, 9999]) :])


def changed(value, chance):
    if chance.random() < 0.04:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: changed(item, chance) for key, item in value.items() if chance.random() > 0.03}
    return [changed(item, chance) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", JSON_SAMPLES)
def test_values_of_the_wrong_kind_give_entries_or_our_error(name):
    chance = random.Random(name)
    for _ in range(300):
        assert_entries_or_a_foreseen_error(json.dumps(changed(JSON_SAMPLES[name][1], chance)))


@pytest.mark.parametrize("stamp", ["", "13/02/2025, 14:30 - "])
def test_a_log_saved_from_a_terminal_reads_the_same(stamp):
    log = [f"{stamp}Customer: Where is order 1042?", f"{stamp}Agent: It left today."]
    coloured = said("".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in log))
    assert [one.text for one in coloured] == ["Where is order 1042?", "It left today."]
    assert coloured == said("\n".join(log))
