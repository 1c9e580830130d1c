import logging
from pathlib import Path

import pytest

from deskwren.cli.setup import doctor, telegram_call
from deskwren.knowledge.articles import add_text
from tests.doubles import KEY, SHAPES, TOKEN, Answer, ModelDouble
from tests.harness import deskwren, deskwren_process

GROUP = -100500


@pytest.fixture
def examine(monkeypatch):
    """Each subject's lines, joined."""
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        said = {}
        for finding in doctor.run_checks():
            said[finding.subject] = f"{said.get(finding.subject, '')}{finding.verdict}: {finding.text}\n"
        return said

    return run


def test_a_sound_shop_passes_and_its_updates_go_on_waiting(telegram, model, store):
    telegram.forum(GROUP)
    telegram.say(700, "Hello", first_name="Olga")
    done = deskwren("doctor", DESKWREN_STAFF_GROUP=str(GROUP), DESKWREN_ADMINS="700")
    passed = [line[8:21].strip() for line in done.stdout.splitlines() if line.startswith("ok")]
    assert passed == [
        *("settings", "database", "token", "webhook", "admins", "staff group"),
        *("model", "memory model", "tokenizer"),
    ]
    assert done.stderr == ""
    assert {call.model for call in model.calls} == {"reply-model", "memory-model"}
    assert telegram.attempts("getUpdates") == []


def test_every_fault_is_reported_in_one_run_and_no_secret_is(telegram, model):
    telegram.webhook = f"https://old.example/{TOKEN}"
    telegram.forum(GROUP, is_admin=False)
    Path("desk.db").write_text("not a database" * 100)
    done = deskwren(
        "doctor",
        fails=True,
        DATABASE_URL="sqlite:///desk.db",
        DESKWREN_STRATEGY=KEY,
        DESKWREN_TIMEZONE="Mars",
        DESKWREN_PERSONA="missing.txt",
        DESKWREN_STAFF_GROUP=str(GROUP),
        DESKWREN_TOKENIZER="nonsense",
        OPENAI_API_KEY="sk-mistyped",
    )
    failed = [line[8:21].strip() for line in done.stdout.splitlines() if line.startswith("FAILED")]
    assert failed == [
        *["settings"] * 3,
        "database",
        "webhook",
        "staff group",
        "model",
        "memory model",
        "tokenizer",
    ]
    assert done.stderr.startswith("9 checks failed")
    assert not [secret for secret in (TOKEN, KEY, "sk-mistyped") if secret in done.stdout + done.stderr]


def test_with_nothing_set_it_says_what_works_and_makes_no_file(tmp_path):
    out = deskwren("doctor").stdout
    assert "every command works but deskwren run" in out
    assert "No-model mode" in out
    assert list(tmp_path.iterdir()) == []


def test_a_staff_group_with_no_token_is_a_failure(examine):
    assert examine(DESKWREN_STAFF_GROUP=GROUP)["token"].startswith("FAILED")


@pytest.mark.parametrize(
    ("fault", "remedy"),
    [
        ({"is_forum": False}, "turn on Topics"),
        ({"is_admin": False}, "not an administrator"),
        ({"can_manage_topics": False}, "turn on Manage Topics for"),
        ({"can_delete_messages": False}, "turn on Delete Messages for"),
        (None, "not in that group"),
    ],
)
def test_each_fault_of_the_group_has_its_remedy(examine, telegram, fault, remedy):
    if fault:
        telegram.forum(GROUP, **fault)
    [line] = examine(DESKWREN_STAFF_GROUP=GROUP)["staff group"].splitlines()
    assert line.startswith("FAILED")
    assert remedy in line


def test_a_group_with_a_new_id_gives_it(examine, telegram):
    telegram.fail("getChat", 400, "Bad Request: upgraded", parameters={"migrate_to_chat_id": GROUP})
    assert f"DESKWREN_STAFF_GROUP={GROUP}" in examine(DESKWREN_STAFF_GROUP=-77)["staff group"]


def test_an_admin_who_never_wrote_is_a_warning(examine, telegram):
    assert examine(DESKWREN_ADMINS=700)["admins"].startswith("WARNING")


def test_a_refused_token_leaves_the_model_checked(examine, telegram, model):
    said = examine(TELEGRAM_BOT_TOKEN="123456:revoked")
    assert "@BotFather" in said["token"]
    assert said["webhook"].startswith("skipped")
    assert said["model"].startswith("ok")


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("DESKWREN_STRATEGIE", "DESKWREN_STRATEGY"),
        ("DESKWREN_ADMIN", "DESKWREN_ADMINS"),
        ("DESKWREN_DATABASE_URL", "to DATABASE_URL"),
        ("DESKREN_MODEL", "DESKWREN_MODEL"),
        ("DESKWREN_ZZZ", "remove it"),
    ],
)
def test_a_misspelt_name_is_a_warning(examine, name, meant):
    Path(".env").write_text(f"{name}=private\n")
    [line] = [line for line in examine()["settings"].splitlines() if f"WARNING: {name} " in line]
    assert meant in line
    assert "private" not in line


def test_a_bad_setting_stops_the_calls_that_depend_on_it(examine, telegram, model):
    said = examine(TELEGRAM_PROXY="nonsense", OPENAI_API_KEY="two words")
    assert said["token"] == "skipped: Mend TELEGRAM_PROXY first.\n"
    assert said["model"] == "skipped: Mend OPENAI_API_KEY first.\n"
    assert telegram.attempts("getMe") == model.headers == []


def test_an_unreadable_file_is_a_failure_with_its_line(examine):
    Path(".env").write_text('A=1\nDESKWREN_SHOP_NAME="Joe\n')
    assert examine()["settings"].startswith("FAILED: Line 2")


def test_the_second_model_does_not_cover_for_the_first(examine, model):
    said = examine(DESKWREN_MODEL="retired", DESKWREN_FALLBACK_MODEL="reply-model")
    assert "knows no model retired" in said["model"]
    assert said["second model"].startswith("ok")


def test_an_empty_answer_is_a_failure(examine, model):
    model.reply = Answer("")
    assert "no text" in examine()["model"]


def test_servers_that_hang_are_given_up_on(examine, telegram, model, monkeypatch):
    monkeypatch.setattr(telegram_call, "CALL_SECONDS", 0.2)
    with telegram.hold("getMe"), model.hold():
        said = examine(DESKWREN_MODEL_SECONDS=0.2)
    assert "cannot be reached" in said["token"]
    assert "did not answer in time" in said["model"]


def test_a_check_that_outlasts_the_deadline_is_left_behind(examine, telegram, monkeypatch):
    monkeypatch.setattr(doctor, "DEADLINE_SECONDS", 0)
    with telegram.hold("getMe"):
        assert examine()["Telegram"].startswith("FAILED: No answer")


@pytest.mark.parametrize("shape", SHAPES)
def test_on_every_server_a_sound_model_passes_and_a_fault_has_its_true_cause(examine, shape):
    with ModelDouble(shape=SHAPES[shape]) as server:
        said = examine(OPENAI_BASE_URL=server.url, OPENAI_API_KEY=KEY, DESKWREN_MEMORY_MODEL="retired")
        assert said["model"].startswith("ok")
        assert ("refuses them: store" in said["model"]) == (shape in ("gemini", "mistral"))
        assert "knows no model retired" in said["memory model"]
        assert "refused the key" in examine(OPENAI_API_KEY="sk-mistyped")["model"]


def test_it_says_whether_the_shop_fits_and_what_to_set(examine, model, store):
    with store.writing() as tx:
        add_text(tx, "tea.md", "# Tea\n\n" + "We ship green tea in tins. " * 600)
    said = examine()["knowledge"]
    assert said.startswith("WARNING")
    assert "DESKWREN_EMBEDDING_MODEL" in said
    ceiling = said.partition("DESKWREN_PROMPT_TOKENS=")[2].partition(".")[0]
    assert examine(DESKWREN_PROMPT_TOKENS=ceiling)["knowledge"].startswith("ok: The whole shop fits")


def test_it_tries_the_embedding_model(examine, model):
    assert "DESKWREN_EMBEDDING_MODEL is set" in examine(DESKWREN_EMBEDDING_BASE_URL=model.url)["embeddings"]
    assert "knows no model typo" in examine(DESKWREN_EMBEDDING_MODEL="typo")["embeddings"]
    assert "embedding-model answered" in examine(DESKWREN_EMBEDDING_MODEL="embedding-model")["embeddings"]


def test_doctor_prints_its_findings_and_nothing_else(telegram, model):
    assert deskwren_process("doctor").stderr == ""
