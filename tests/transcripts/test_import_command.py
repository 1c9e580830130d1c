import re

import pytest

from tests.harness import deskwren
from tests.transcripts.importing import Desk, own, telegram_json

CHAT = ["Order 48213 is late, write to lena@example.org", "> Let me look."]
LONG = [f"{'> ' * (number % 2)}Some more words about the tea, number {number}." for number in range(300)]


@pytest.fixture
def desk(store, tmp_path):
    return Desk(store, tmp_path)


def test_a_dry_run_creates_no_database_and_shows_the_real_table(database_url, tmp_path):
    (tmp_path / "t.csv").write_text('Who,"Said, in full"\nLena,Order 48213 is late\nSam,On it\n')
    command = ["import-transcript", "t.csv", "--agent", "sam", "--columns", "speaker=Who,text=Said, in full"]
    preview = deskwren(*command, "--dry-run").stdout
    assert [path.name for path in tmp_path.iterdir()] == ["t.csv"]
    assert re.search(r"Messages added +2\n.*Facts found +1\n", preview, re.DOTALL)
    assert deskwren(*command).stdout.splitlines()[:-1] == preview.splitlines()[:-1]


def test_a_column_that_marks_notes_can_be_named(desk):
    path = desk.file("role,text,Backstage\ncustomer,Hi,no\nagent,Secret,yes\n")
    deskwren("import-transcript", path, "--chat", "42", "--columns", "text=text,private=Backstage")
    assert desk.texts() == ["Hi"]


def test_a_bad_file_does_not_stop_the_others_and_the_import_can_be_undone(desk):
    done = deskwren(
        "import-transcript", desk.file('{"chat": "1", "messages": ['), desk.file(own(*CHAT)), fails=True
    )
    assert "export-1" in done.stderr
    assert desk.chats() == ["42"]
    assert re.search(r"^ +1 .* 1 +2 .*export-2$", deskwren("imports", "list").stdout, re.MULTILINE)
    assert "Messages removed: 2" in deskwren("imports", "undo", 1).stdout
    assert desk.chats() == []


def test_a_model_is_called_only_to_summarize(desk, model):
    path = desk.file(own(*LONG))
    deskwren("import-transcript", path)
    assert model.calls == []
    deskwren("import-transcript", path, "--summarize")
    assert desk.export()["summary"] == model.summary


def test_summarize_without_a_model_is_refused_before_anything_is_stored(desk):
    assert (
        "needs a model"
        in deskwren("import-transcript", desk.file(own(*CHAT)), "--summarize", fails=True).stderr
    )
    assert desk.chats() == []


def test_the_first_reply_knows_the_customer_and_does_not_wait_for_the_summary(desk, shop, model):
    desk.imports(telegram_json(*CHAT, *LONG))
    with model.hold("memory-model"):
        shop.open().customer(42).says("any news?")
    assert "48213" in model.replies[0].text
    assert "lena@example.org" in model.replies[0].text
    shop.wait_until(lambda: desk.export()["summary"])


def test_the_report_names_the_encoding_and_the_columns(desk, tmp_path):
    (tmp_path / "t.csv").write_bytes("Ticket,Body,Answer\n1,Łódź,On its way\n".encode("cp852"))
    assert "line 2: the text is not valid utf-8: name its encoding with --encoding" in (
        deskwren("import-transcript", "t.csv", "--encoding", "utf8", fails=True).stderr
    )
    assert "not an encoding" in deskwren("import-transcript", "t.csv", "--encoding", "dos", fails=True).stderr
    report = deskwren("import-transcript", "t.csv", "--encoding", "CP852").stdout
    assert "Read t.csv as cp852, with the columns chat = Ticket, input = Body, output = Answer\n" in report
    assert desk.texts("csv:1") == ["Łódź", "On its way"]
