"""The prompt ceiling that `init` saves once the model has answered."""

import pytest

from deskwren.cli.setup import init, questions
from deskwren.config.env_file import read_env_file
from deskwren.config.settings import ENV_FILE


@pytest.mark.parametrize(
    ("server", "before", "after"),
    [
        ("openai", "", "12000"),
        ("https://models.example.com/v1", "", "12000"),
        ("openai", "4000", "4000"),
        ("http://localhost:11434/v1", "", ""),
        ("http://192.168.1.20:8080/v1", "", ""),
        ("http://host.docker.internal:11434/v1", "", ""),
        ("http://[::1]:8080/v1", "2500", "2500"),
    ],
)
def test_only_a_hosted_model_gets_a_ceiling_and_the_owners_stays(monkeypatch, server, before, after):
    ENV_FILE.write_text(f"DESKWREN_PROMPT_TOKENS={before}\n")
    typed = iter([server, ""])
    monkeypatch.setattr("builtins.input", lambda: next(typed))
    monkeypatch.setattr(questions, "getpass", lambda *_: "sk-key")
    # These servers are only named, and never called.
    monkeypatch.setattr(init, "check_models", lambda *_, **__: iter(()))
    assert init._try_model(questions.Answers())
    assert (read_env_file(ENV_FILE).get("DESKWREN_PROMPT_TOKENS") or "") == after
