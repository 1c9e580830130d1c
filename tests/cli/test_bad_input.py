"""Each mistake gets one sentence, with its cause and its remedy."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.harness import deskwren

DEFAULT_DATABASE = Path("deskwren.db")


def refusal(cli, *arguments):
    out, err = cli(*arguments, lines=["Hello"], fails=True)
    assert out == ""
    [sentence] = [line for line in err.splitlines() if not line.startswith("No-model mode")]
    assert sentence.endswith(".")
    assert ". " not in sentence
    return sentence


@pytest.mark.parametrize("command", ["run", "chat", "export"])
def test_a_bad_setting_stops_every_command(cli, monkeypatch, command):
    monkeypatch.setenv("DESKWREN_BUFFER_TOKENS", "plenty")
    assert refusal(cli, command).startswith("DESKWREN_BUFFER_TOKENS")


@pytest.mark.parametrize(
    ("name", "text", "remedy"),
    [
        ("DESKWREN_SUMMARY_PROMPT", "Shorten {summary}", "lacks {new_lines}"),
        ("DESKWREN_PERSONA", "", "write the prompt"),
        ("DESKWREN_PERSONA", "Be kind. " * 3000, "raise DESKWREN_PROMPT_TOKENS"),
        ("DESKWREN_TOKENIZER", "not a vocabulary", "should be estimate"),
    ],
    ids=["no placeholder", "empty persona", "huge persona", "no vocabulary"],
)
@pytest.mark.parametrize("command", ["chat", "run"])
def test_an_unusable_file_stops_the_start(cli, telegram, monkeypatch, command, name, text, remedy):
    Path("file.txt").write_text(text)
    monkeypatch.setenv(name, "file.txt")
    sentence = refusal(cli, command)
    assert name in sentence
    assert remedy in sentence


@pytest.mark.parametrize(
    "url", ["sqlite:///no/such/folder.db", "sqlite:///folder", "mysql://shop:hunter2@127.0.0.1/shop"]
)
def test_a_database_that_cannot_be_opened_names_the_setting(cli, monkeypatch, url):
    Path("folder").mkdir()
    monkeypatch.setenv("DATABASE_URL", url)
    sentence = refusal(cli, "export")
    assert "DATABASE_URL" in sentence
    assert "hunter2" not in sentence


def test_an_unwritable_database_asks_for_write_access(cli):
    cli("export")
    # A later file format makes SQLite treat the file as read-only; permissions would not stop root.
    with DEFAULT_DATABASE.open("r+b") as file:
        file.seek(18)
        file.write(b"\x03")
    assert "write access" in refusal(cli, "chat")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"name,order\n" * 50,
        lambda data: data[:6000],
        lambda data: data[:4096].ljust(len(data), b"x"),
    ],
    ids=["another kind of file", "cut short", "overwritten"],
)
def test_a_damaged_database_is_reported_and_left_as_it_is(cli, damage):
    cli("chat", lines=["My order is 1042"])
    damaged = damage(DEFAULT_DATABASE.read_bytes())
    DEFAULT_DATABASE.write_bytes(damaged)
    assert "restore it from a backup" in refusal(cli, "export")
    assert DEFAULT_DATABASE.read_bytes() == damaged


def test_a_newer_database_asks_for_an_upgrade_and_is_left_as_it_is(cli):
    cli("export")
    with closing(sqlite3.connect(DEFAULT_DATABASE)) as db, db:
        db.execute("INSERT INTO migrations (version, name) VALUES (9999, 'later')")
    before = DEFAULT_DATABASE.read_bytes()
    assert "upgrade deskwren" in refusal(cli, "chat")
    assert DEFAULT_DATABASE.read_bytes() == before


def test_a_wrong_key_is_named_once_and_the_chat_goes_on(database_url, model):
    done = deskwren(
        "chat", stdin="My order is 1042\nWhat was my order number?", OPENAI_API_KEY="sk-wrong-key"
    )
    assert "Your order number is 1042" in done.stdout
    assert done.stderr.count("check OPENAI_API_KEY") == 1
    assert "sk-wrong" not in done.stderr
    assert "1042" not in done.stderr
