"""The steps of `deskwren init`. Each is saved as soon as it passes, so stopping midway loses nothing."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from deskwren.cli.common import tell
from deskwren.cli.setup.chat_codes import chat_with, let_messages_in, new_code
from deskwren.cli.setup.checks.models import NO_MODEL, check_models
from deskwren.cli.setup.checks.telegram import check_admins, check_group, check_token
from deskwren.cli.setup.findings import Finding, Verdict
from deskwren.cli.setup.load_settings import LoadedSettings
from deskwren.cli.setup.prompts import agree, ask, ask_secret, heading
from deskwren.cli.setup.telegram_call import call
from deskwren.config.env_file import update_env_file
from deskwren.config.settings import ENV_FILE, Settings
from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import one_line, printable


class _Answers:
    def __init__(self) -> None:
        self.saved: dict[str, str] = {}

    @property
    def settings(self) -> Settings:
        return LoadedSettings.take(self.saved).settings

    def offer(
        self, values: Mapping[str, str], check: Callable[[LoadedSettings], Iterator[Finding]] | None = None
    ) -> bool:
        """Save the values if they are well formed and pass the check, and say how it went."""
        loaded = LoadedSettings.take(self.saved | dict(values))
        findings = [
            Finding(Verdict.FAILED, "answer", why) for name, why in loaded.problems.items() if name in values
        ]
        if check and not findings:
            findings = list(check(loaded))
        for finding in findings:
            tell(str(finding))
        if any(finding.verdict is not Verdict.OK for finding in findings):
            return False
        update_env_file(ENV_FILE, values)
        self.saved |= values
        return True


def run_init() -> None:
    LoadedSettings.take().quieten_logs()
    # A folder that cannot be written is better found before the questions than after.
    update_env_file(ENV_FILE, {})
    tell(f"Each answer is checked, then saved in {ENV_FILE.absolute()}. Ctrl-C stops.")
    answers = _Answers()
    has_bot = _token(answers)
    _model(answers)
    if has_bot:
        username = call(answers.settings, "getMe")["username"]
        _clear_the_way(answers.settings)
        _admin(answers, username)
        _group(answers, username)
    tell("")
    for name, value in answers.saved.items():
        if os.environ.get(name, "").strip() not in ("", value):
            tell(f"{name} is also set in the environment, which beats {ENV_FILE}: unset it there.")
    for problem in LoadedSettings.take(answers.saved).problems.values():
        tell(problem)
    step = "Start the bot with: deskwren run" if has_bot else "With no token, you can try: deskwren chat"
    print(f"The settings are in {ENV_FILE}. {step}")


def _token(answers: _Answers) -> bool:
    heading("The bot. Send /newbot to @BotFather in Telegram, and copy the token.")
    present = answers.settings.telegram_bot_token
    while True:
        token = ask_secret(f"Token, or Enter to {'keep the present one' if present else 'skip'}")
        if present and not token:
            token, present = present.get_secret_value(), None
        if not token:
            return False
        if answers.offer({"TELEGRAM_BOT_TOKEN": token}, check_token):
            return True


def _model(answers: _Answers) -> None:
    heading("The model: OpenAI's, one on any other Chat Completions server, or none.")
    while not _try_model(answers) and agree("Try again?", default=True):
        pass


def _try_model(answers: _Answers) -> bool:
    present = answers.settings
    usual = "keep the present one" if present.openai_base_url else "use OpenAI"
    typed = ask(f"Server: openai, its address, none, or Enter to {usual}")
    if typed.lower() == "none":
        tell(NO_MODEL)
        return answers.offer({"OPENAI_BASE_URL": "", "OPENAI_API_KEY": ""})
    url = "" if typed.lower() == "openai" else typed.rstrip("/") or present.openai_base_url or ""
    # One server's key is never offered to another.
    kept = present.openai_api_key if url == (present.openai_base_url or "") else None
    key = ask_secret(f"Key, or Enter {'to keep the present one' if kept else 'for none'}")
    key = key or (kept.get_secret_value() if kept else "")
    if not (url or key):
        tell(NO_MODEL)
        return answers.offer({"OPENAI_BASE_URL": "", "OPENAI_API_KEY": ""})
    name = ask(f"Model, or Enter for {present.model}")
    values = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": key} | ({"DESKWREN_MODEL": name} if name else {})
    return answers.offer(values, partial(check_models, first_only=True))


def _clear_the_way(settings: Settings) -> None:
    if call(settings, "getWebhookInfo").get("url"):
        heading("This bot has a webhook: another program gets its messages, and deskwren cannot.")
        if not agree("Remove the webhook? Waiting messages are kept.", default=False):
            return
        call(settings, "deleteWebhook")
    let_messages_in(settings)


def _admin(answers: _Answers, username: str) -> None:
    admins = [str(admin) for admin in sorted(answers.settings.admins)]
    if admins and not agree(f"\nThe admins are {', '.join(admins)}. Add another?", default=False):
        return
    code = new_code()
    heading(f"The admin. Open https://t.me/{username}?start={code} and tap Start, or send the bot {code}")
    while admin := _chat_id(answers.settings, code, private=True):
        if answers.offer({"DESKWREN_ADMINS": ",".join(dict.fromkeys([*admins, admin]))}):
            # Only a warning: a typed id may be right, and its owner yet to write to the bot.
            for finding in check_admins(LoadedSettings.take(answers.saved)):
                tell(str(finding))
            return


def _group(answers: _Answers, username: str) -> None:
    present = answers.settings.staff_group
    question = (
        f"The staff group is {present}. Change it?"
        if present
        else "Add a group where staff answer customers?"
    )
    if not agree(f"\n{question}", default=False):
        return
    code = new_code()
    tell(
        f"Make a group, turn on Topics, and add @{username} as an administrator with Manage Topics and "
        f"Delete Messages.\nThen write there: /start@{username} {code}"
    )
    while group := _chat_id(answers.settings, code, private=False):
        if answers.offer({"DESKWREN_STAFF_GROUP": group}, check_group):
            return


def _chat_id(settings: Settings, code: str, *, private: bool) -> str | None:
    while not (typed := ask("Press Enter when that is done, or type the id, or skip")):
        try:
            chat = chat_with(settings, code, private=private)
        except DeskwrenError as error:
            tell(str(error))
        else:
            name = printable(one_line(chat.get("title") or chat.get("first_name", "")))
            tell(f"That is {name}, with the id {chat['id']}.")
            return str(chat["id"])
    return None if typed.lower() == "skip" else typed
