import json

import pytest

from deskwren.transcripts.errors import TranscriptError
from deskwren.transcripts.readers.common import json_records, json_stream
from deskwren.transcripts.readers.common.json_records import outline, records
from tests.transcripts.record_samples import lines, source

VALUES = [{"a": 'é😀 "}', "b": [False, None, -1.5e10]}, {"a": {"c": 12345}}]


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 1000])
@pytest.mark.parametrize(
    "text",
    [
        lines(*VALUES),
        json.dumps(VALUES),
        lines(*VALUES).replace("}\n", ", }\n"),
        json.dumps(VALUES)[:-1] + ",\n]",
        ",\n".join(map(json.dumps, VALUES)) + ",",
        "\ufeff".join(map(lines, VALUES)),
        json.dumps([[value] for value in VALUES], indent=2),
        "\n\n".join(json.dumps(value, indent=2) for value in VALUES),
    ],
)
def test_every_layout_gives_the_same_objects_wherever_a_read_ends(monkeypatch, text, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARACTERS", chunk)
    assert [record.fields for record in records(source(text))] == VALUES


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('{"a": 1}\n\n{"a": 1,\n "b" 2}', "line 4: the JSON is not valid"),
        ('[{"a": 1},\n{"a": 1}', "line 2: .* ends too early"),
        ('{"a": 1}\n7', "line 2: an object was expected"),
        pytest.param('{"a":' + "1" * 5000 + "}", "line 1: the JSON is not valid", id="long number"),
        pytest.param('{"a":' * 101 + "1" + "}" * 101, "limit of 100 levels", id="deep"),
        pytest.param('{"a":' + "[" * 200_000, "limit of 100 levels", id="endless"),
    ],
)
def test_a_broken_file_gets_its_place_and_cause(text, error):
    with pytest.raises(TranscriptError, match=error):
        list(records(source(text)))


@pytest.mark.parametrize("chunk", [1, 5, 1000])
def test_what_scripts_leave_in_json_is_read_and_each_object_knows_its_line(monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARACTERS", chunk)
    text = '{"a": "NaN,]\tone\ntwo \\ud83d\\\\", "b": NaN}\n\n{" C": [-Infinity, 123456789012345678901234]}'
    assert [(record.place, record.fields) for record in records(source(text))] == [
        ("line 1", {"a": "NaN,]\tone\ntwo \\", "b": None}),
        ("line 4", {"c": [None, 123456789012345678901234]}),
    ]


def test_the_size_limit_is_for_one_object_and_not_the_file(monkeypatch):
    monkeypatch.setattr(json_stream, "_CHUNK_CHARACTERS", 10)
    monkeypatch.setattr(json_records, "MAX_DOCUMENT_BYTES", 100)
    assert len(list(records(source(VALUES * 50)))) == 100
    with pytest.raises(TranscriptError, match="one entry is over the limit"):
        list(records(source({"a": "x" * 200})))


def test_the_outline_holds_keys_and_never_what_a_message_says():
    assert outline(source('[{"A": [{"b": "\\"c\\": {"}], "d": tru')) == {"a", "a.b", "d"}
