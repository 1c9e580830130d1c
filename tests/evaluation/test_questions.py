import pytest

from deskwren.evaluation.questions import BadQuestions, Question, read_questions
from tests.harness import deskwren
from tests.workbooks import workbook

EXPECTED = [Question(["Сколько стоит доставка?"], ["4.90", "free"]), Question(["Можно вернуть товар?"])]
TABLE = "question,answer\nСколько стоит доставка?,4.90 | free\nМожно вернуть товар?,\n"
FIRST = '{"turns": ["Сколько стоит доставка?"], "answer": ["4.90", "free"]}'
SECOND = '{"Question": "Можно вернуть товар?", "answer": null, "note": {}}'


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1251"),
        ("[Draft] My questions\n\n" + TABLE.replace(",", "\t")).encode("utf-16"),
        workbook(Notes=[["Read me"]], Tests=[line.split(",") for line in TABLE.splitlines()]),
        f"{FIRST}\r\n\r\n{SECOND}".encode("utf-8-sig"),
        f"[ {FIRST},\n {SECOND}\n]".encode("utf-16"),
        f"```csv\n{TABLE}```\n".encode(),
    ],
    ids=["csv", "excel-ru", "title", "xlsx", "lines", "array", "fenced"],
)
def test_the_content_decides_how_a_file_is_read(content, tmp_path):
    (tmp_path / "questions").write_bytes(content)
    assert read_questions(tmp_path / "questions") == EXPECTED


def test_a_table_may_have_evidence_and_labels_and_a_number_may_be_an_answer(tmp_path):
    (tmp_path / "a.csv").write_text("ID,Kind,Question,Answer,Evidence\n7,price,How much?,65,over $65|free\n")
    (tmp_path / "a.jsonl").write_text(
        '{"id": "7", "kind": "price", "turns": "How much?", "answer": 65, "evidence": ["over $65", "free"]}'
    )
    expected = [Question(["How much?"], ["65"], ["over $65", "free"], {"id": "7", "kind": "price"})]
    assert read_questions(tmp_path / "a.csv") == read_questions(tmp_path / "a.jsonl") == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "has no questions"),
        (b"question,answer\n", "has no questions"),
        (b"sku,price\n1,2\n", r"no question and answer columns \(it has: sku, price\)"),
        (b"question,answer\nHi?,1\n,2\n", "row 3: it has no question"),
        (b'question,answer\n"Hi?,1\nAnd?,2\n', "row 2: a quote is opened"),
        (b"question,answer\nHi, you?,1\n", "row 2: it has 3 cells"),
        (b'{"turns": ["Hi"]}\n\n{"turns": ["Hi"\n{"turns": ["Hi"]}', "line 3: it is not valid JSON"),
        (b'{"turns": ["Hi"]}\n{"turns": [" "]}', "line 2: it has no turns"),
        (b'{"turns": ["Hi"]}\n"Hi"', "line 2: it is not an object"),
        (
            b'[{"turns": ["Hi"]}, {"turns": [{"text": "Hi"}]}]',
            "item 2: turns holds something other than text",
        ),
        (b'{"turns": ' + b"[" * 100_000, "line 1: it is not valid JSON"),
        (b'# Mine\n{"turns": ["Hi"]}', "line 1: it is not valid JSON"),
        (b"%PDF-1.7\n", "not a text file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_place_and_the_cause(content, cause, tmp_path):
    (tmp_path / "questions.txt").write_bytes(content)
    with pytest.raises(BadQuestions, match=f"^questions.txt.*{cause}"):
        read_questions(tmp_path / "questions.txt")


def test_nothing_is_paid_for_when_the_last_line_or_an_argument_is_bad(model, questions):
    def refusal(*arguments):
        return deskwren("eval", *arguments, fails=True).stderr

    assert "line 2" in refusal(questions({"turns": ["Hi?"]}, {"answer": "1"}))
    good = questions({"turns": ["Hi?"]})
    assert "missing.csv cannot be read" in refusal("missing.csv")
    assert "either a file" in refusal()
    assert "either a file" in refusal(good, "--from-chats", 3)
    assert "No stored chat has a question" in refusal("--from-chats", 3)
    assert "line 1: it is not a result" in refusal(good, "--baseline", good)
    assert model.calls == []


def test_an_answer_that_only_its_exact_words_can_match_gets_a_warning(questions):
    file = questions({"turns": ["Can I?"], "answer": "Yes, you are very welcome to."})
    assert "word for word" in deskwren("eval", file).stderr
