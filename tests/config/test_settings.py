import re
from pathlib import Path

import pytest

from deskwren.config.prompt_files import persona, summary_template
from deskwren.config.settings import Settings, variable
from deskwren.errors import SettingsError

EXAMPLE = Path(__file__).parents[2] / ".env.example"


def test_the_defaults_are_the_promised_ones():
    settings = Settings.load()
    assert (settings.strategy, settings.window_turns) == ("summary_buffer", 3)
    assert (settings.buffer_tokens, settings.prompt_tokens) == (1000, 4000)
    assert settings.database_url == "sqlite:///deskwren.db"
    assert not settings.has_model


def test_the_example_file_names_real_settings_and_changes_only_the_ceiling():
    defaults = Settings.load()
    Path(".env").write_bytes(EXAMPLE.read_bytes())
    assert Settings.load() == defaults.model_copy(update={"prompt_tokens": 12_000})
    names = re.findall(r"^(\w+)=", EXAMPLE.read_text(encoding="utf-8"), re.MULTILINE)
    assert set() < set(names) <= set(map(variable, Settings.model_fields))


def test_an_argument_beats_the_environment_which_beats_the_file(monkeypatch):
    Path(".env").write_text("DESKWREN_WINDOW_TURNS=5")
    monkeypatch.setenv("DESKWREN_WINDOW_TURNS", " ")
    assert Settings.load().window_turns == 5
    monkeypatch.setenv("DESKWREN_WINDOW_TURNS", "6")
    assert Settings.load(window_turns=None).window_turns == 6
    assert Settings.load(window_turns=0).window_turns == 0


@pytest.mark.parametrize(
    ("name", "value"), [("OPENAI_API_KEY", "sk-1"), ("OPENAI_BASE_URL", "http://127.0.0.1:8080/v1")]
)
def test_a_key_or_a_server_alone_turns_the_model_on(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert Settings.load().has_model


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DESKWREN_STRATEGY", "sk-pasted-here"),
        ("DESKWREN_BUFFER_TOKENS", "plenty"),
        ("DESKWREN_WINDOW_TURNS", "-1"),
        ("DESKWREN_PROMPT_TOKENS", "17"),
        ("DESKWREN_TEMPERATURE", "nan"),
        ("DESKWREN_TIMEZONE", "Mars/Olympus"),
        ("DESKWREN_ORDER_PATTERN", "(AB"),
        ("DESKWREN_ORDER_PATTERN", r"\d*"),
        ("TELEGRAM_BOT_TOKEN", "my-token"),
        ("TELEGRAM_PROXY", "ftp://user:hunter2@127.0.0.1"),
        ("OPENAI_BASE_URL", "localhost:8080"),
        ("OPENAI_API_KEY", "Bearer sk-123"),
    ],
)
def test_a_bad_value_is_named_by_its_variable_and_never_repeated(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=f"^{name} .*should") as raised:
        Settings.load()
    assert value not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_printed_settings_hold_no_secret():
    settings = Settings.load(
        telegram_bot_token="1:hunter2",
        openai_api_key="hunter2",
        database_url="postgres://shop:hunter2@127.0.0.1/shop",
        telegram_proxy="socks5://shop:hunter2@127.0.0.1:1080",
    )
    assert "hunter2" not in f"{settings} {settings!r}"


@pytest.mark.parametrize(
    "saved",
    [
        "DESKWREN_SHOP_NAME=Café".encode("cp1252"),
        "DESKWREN_SHOP_NAME=Café\r\n".encode("utf-16"),
        "DESKWREN_SHOP_NAME=Café\r\n".encode("utf-8-sig"),
        "# Ours\n\nexport deskwren_shop_name = 'Café'  # for the persona\nOTHER_PROGRAM=1".encode(),
    ],
)
def test_the_env_file_is_read_however_it_was_saved(saved):
    Path(".env").write_bytes(saved)
    assert Settings.load().shop_name == "Café"


def test_a_remark_after_an_empty_value_sets_nothing():
    Path(".env").write_text("OPENAI_API_KEY=  # paste it here\n")
    assert not Settings.load().has_model


@pytest.mark.parametrize("line", ["OPENAI_API_KEY sk-secret", 'OPENAI_API_KEY="sk-secret', "sk-secret"])
def test_an_unreadable_line_is_named_by_its_number(line):
    Path(".env").write_text(f"DESKWREN_MODEL=small\n\n{line}\n")
    with pytest.raises(SettingsError, match=r"^Line 3 of \.env") as raised:
        Settings.load()
    assert "sk-secret" not in str(raised.value)


def test_a_persona_gets_the_shops_name_and_keeps_its_other_braces():
    Path("persona.txt").write_text('You work at {shop_name}. Never write {"json": 1} or {other}.\n')
    settings = Settings.load(persona="persona.txt", shop_name="Lamp {house}")
    assert persona(settings) == 'You work at Lamp {house}. Never write {"json": 1} or {other}.'


@pytest.mark.parametrize(
    ("text", "lacking"),
    [("{summary}", "{new_lines}"), ("{new_lines}", "{summary}"), ("Sum up.", "{summary} and {new_lines}")],
)
def test_a_summary_prompt_must_have_both_placeholders(text, lacking):
    Path("summary.txt").write_text(text)
    with pytest.raises(SettingsError, match=re.escape(f"summary.txt lacks {lacking}:")):
        summary_template(Settings.load(summary_prompt="summary.txt"))


@pytest.mark.parametrize("path", ["blank.txt", "missing.txt", "~no-such-user/persona.txt"])
def test_a_persona_that_is_blank_or_missing_is_named(path):
    Path("blank.txt").write_text(" \n")
    with pytest.raises(SettingsError, match=f"^DESKWREN_PERSONA: .*{Path(path).name}"):
        persona(Settings.load(persona=path))


@pytest.mark.parametrize("typed", ["new york", "USA/New York"])
def test_a_city_s_name_is_answered_with_its_time_zone(monkeypatch, typed):
    monkeypatch.setenv("DESKWREN_TIMEZONE", typed)
    with pytest.raises(SettingsError, match="America/New_York"):
        Settings.load()
