"""The prompts that a shop can replace with files of its own."""

from pathlib import Path

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.parsing.files import UnreadableFile, at_home, read_text
from deskwren_prompts import fill, placeholders, prompt

_MAX_BYTES = 200_000


def persona(settings: Settings) -> str:
    template = _read("DESKWREN_PERSONA", settings.persona) if settings.persona else prompt("persona")
    return fill(template, shop_name=settings.shop_name or "a small shop")


def summary_template(settings: Settings) -> str:
    if settings.summary_prompt is None:
        return prompt("summary")
    template = _read("DESKWREN_SUMMARY_PROMPT", settings.summary_prompt)
    if missing := sorted({"summary", "new_lines"} - placeholders(template), reverse=True):
        raise SettingsError(
            f"DESKWREN_SUMMARY_PROMPT: {settings.summary_prompt} lacks "
            f"{' and '.join(f'{{{name}}}' for name in missing)}: add that where the text should go."
        )
    return template


def _read(variable: str, path: Path) -> str:
    try:
        text = read_text(at_home(path), _MAX_BYTES).strip()
    except UnreadableFile as error:
        raise SettingsError(f"{variable}: {error}") from None
    if not text:
        raise SettingsError(f"{variable}: {path} is empty: write the prompt in it, or unset the variable.")
    return text
