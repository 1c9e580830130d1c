"""The steps of `deskwren init`. Each is saved as soon as it passes, so stopping midway loses nothing."""

import ipaddress
import os
import re
import secrets
from functools import partial
from urllib.parse import urlsplit

from deskwren.cli.common import tell
from deskwren.cli.setup.checks.models import NO_MODEL, check_models
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.cli.setup.checks.store import PREFIXES, check_store
from deskwren.cli.setup.checks.telegram import check_admins, check_group, check_token
from deskwren.cli.setup.init_shop import set_up_shop
from deskwren.cli.setup.questions import Answers, ask, ask_secret, confirm, heading
from deskwren.cli.setup.telegram_call import call
from deskwren.config.env_file import update_env_file
from deskwren.config.settings import ENV_FILE, Settings
from deskwren.errors import DeskwrenError
from deskwren.text.sanitize import one_line, printable
from deskwren_storage.repositories.queues.entries import Payload

_HOSTED_PROMPT_TOKENS = 12_000
_LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa", ".ts.net")
_UPDATES_PER_CALL = 100
# No two of these look alike.
_CODE_CHARACTERS = "ACDEFHJKMNPRTWXY34679"


def run_init() -> None:
    LoadedSettings.load().log_errors_only()
    # A folder that cannot be written is better found before the questions than after.
    update_env_file(ENV_FILE, {})
    tell(f"Each answer is checked, then saved in {ENV_FILE.absolute()}. Ctrl-C stops.")
    answers = Answers()
    has_bot = _set_up_token(answers)
    _set_up_model(answers)
    if has_bot:
        username = call(answers.settings, "getMe")["username"]
        _prepare_polling(answers.settings)
        _set_up_admin(answers, username)
        _set_up_group(answers, username)
    _set_up_store(answers)
    set_up_shop(answers)
    tell("")
    for name, value in answers.saved.items():
        if os.environ.get(name, "").strip() not in ("", value):
            tell(f"{name} is also set in the environment, which beats {ENV_FILE}: unset it there.")
    for problem in LoadedSettings.load(answers.saved).problems.values():
        tell(problem)
    step = "Start the bot with: deskwren run" if has_bot else "With no token, you can try: deskwren chat"
    print(f"The settings are in {ENV_FILE}. {step}")


def _set_up_token(answers: Answers) -> bool:
    heading("The bot. Send /newbot to @BotFather in Telegram, and copy the token.")
    present = answers.settings.telegram_bot_token
    while True:
        token = ask_secret(f"Token, or Enter to {'keep the present one' if present else 'skip'}")
        if present and not token:
            token, present = present.get_secret_value(), None
        if not token:
            return False
        if answers.check_and_save({"TELEGRAM_BOT_TOKEN": token}, check_token):
            return True


def _set_up_model(answers: Answers) -> None:
    heading("The model: OpenAI's, one on any other Chat Completions server, or none.")
    while not _try_model(answers) and confirm("Try again?", default=True):
        pass


def _try_model(answers: Answers) -> bool:
    present = answers.settings
    usual = "keep the present one" if present.openai_base_url else "use OpenAI"
    typed = ask(f"Server: openai, its address, none, or Enter to {usual}")
    if typed.lower() == "none":
        tell(NO_MODEL)
        return answers.check_and_save({"OPENAI_BASE_URL": "", "OPENAI_API_KEY": ""})
    url = "" if typed.lower() == "openai" else typed.rstrip("/") or present.openai_base_url or ""
    # One server's key is never sent to another.
    kept = present.openai_api_key if url == (present.openai_base_url or "") else None
    key = ask_secret(f"Key, or Enter {'to keep the present one' if kept else 'for none'}")
    key = key or (kept.get_secret_value() if kept else "")
    if not (url or key):
        tell(NO_MODEL)
        return answers.check_and_save({"OPENAI_BASE_URL": "", "OPENAI_API_KEY": ""})
    name = ask(f"Model, or Enter for {present.model}")
    values = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": key} | ({"DESKWREN_MODEL": name} if name else {})
    if not answers.check_and_save(values, partial(check_models, first_only=True)):
        return False
    _set_up_ceiling(answers)
    return True


def _set_up_ceiling(answers: Answers) -> None:
    """A hosted model has room for a whole shop. A local server may cut a long prompt with no error."""
    settings = answers.settings
    is_chosen = "prompt_tokens" in settings.model_fields_set
    if settings.openai_base_url and _is_local(settings.openai_base_url):
        if is_chosen:
            tell(f"DESKWREN_PROMPT_TOKENS is {settings.prompt_tokens}: keep it below the model's context.")
    elif not is_chosen:
        answers.check_and_save({"DESKWREN_PROMPT_TOKENS": str(_HOSTED_PROMPT_TOKENS)})
        tell(f"DESKWREN_PROMPT_TOKENS is now {_HOSTED_PROMPT_TOKENS}, so that a small shop fits whole.")


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_SUFFIXES)


def _prepare_polling(settings: Settings) -> None:
    if call(settings, "getWebhookInfo").get("url"):
        heading("This bot has a webhook: another program gets its messages, and deskwren cannot.")
        if not confirm("Remove the webhook? Waiting messages are kept.", default=False):
            return
        call(settings, "deleteWebhook")
    _allow_message_updates(settings)


def _set_up_admin(answers: Answers, username: str) -> None:
    admins = [str(admin) for admin in sorted(answers.settings.admins)]
    if admins and not confirm(f"\nThe admins are {', '.join(admins)}. Add another?", default=False):
        return
    code = _new_code()
    heading(f"The admin. Open https://t.me/{username}?start={code} and tap Start, or send the bot {code}")
    while admin := _ask_chat_id(answers.settings, code, private=True):
        if answers.check_and_save({"DESKWREN_ADMINS": ",".join(dict.fromkeys([*admins, admin]))}):
            # Only a warning: a typed id may be right, and its owner yet to write to the bot.
            for finding in check_admins(LoadedSettings.load(answers.saved)):
                tell(str(finding))
            return


def _set_up_group(answers: Answers, username: str) -> None:
    present = answers.settings.staff_group
    question = (
        f"The staff group is {present}. Change it?"
        if present
        else "Add a group where staff answer customers?"
    )
    if not confirm(f"\n{question}", default=False):
        return
    code = _new_code()
    tell(
        f"Make a group, turn on Topics, and add @{username} as an administrator with Manage Topics and "
        f"Delete Messages.\nThen write there: /start@{username} {code}"
    )
    while group := _ask_chat_id(answers.settings, code, private=False):
        if answers.check_and_save({"DESKWREN_STAFF_GROUP": group}, check_group):
            return


def _set_up_store(answers: Answers) -> None:
    present = answers.settings.store_url
    question = f"The store is {present}. Change it?" if present else "Connect a Shopify or WooCommerce store?"
    if confirm(f"\n{question}", default=False):
        while not _try_store(answers) and confirm("Try again?", default=True):
            pass


def _try_store(answers: Answers) -> bool:
    url = ask("The store's address (for Shopify, NAME.myshopify.com), or none").rstrip("/")
    if not url:
        return True
    # What was set before is emptied, so that one store's keys never go to another.
    values = {name: "" for name in LoadedSettings.load(answers.saved).names if name.startswith(PREFIXES)}
    if url.lower() == "none":
        return answers.check_and_save(values)
    url = url if "://" in url else f"https://{url}"
    if shopify := re.search(r"(?://admin\.shopify\.com/store/([\w-]+))|//([\w-]+)\.myshopify\.com", url):
        url = f"https://{shopify[1] or shopify[2]}.myshopify.com"
    if shopify or confirm("Is it a Shopify store?", default=False):
        tell("In Shopify's Dev Dashboard, make an app with read_orders, read_products and protected")
        tell("customer data, and install it. docs/stores.md has the steps.")
        values["DESKWREN_SHOPIFY_URL"] = url
        if client_id := ask("Client id, or Enter for an older app with a fixed token"):
            values["DESKWREN_SHOPIFY_CLIENT_ID"] = client_id
            values["DESKWREN_SHOPIFY_CLIENT_SECRET"] = ask_secret("Client secret")
        else:
            values["DESKWREN_SHOPIFY_TOKEN"] = ask_secret("Access token")
    else:
        tell("In WooCommerce, add a key that may read under Settings, Advanced, REST API.")
        values["DESKWREN_WOOCOMMERCE_URL"] = url
        values["DESKWREN_WOOCOMMERCE_KEY"] = ask_secret("Consumer key")
        values["DESKWREN_WOOCOMMERCE_SECRET"] = ask_secret("Consumer secret")
    return answers.check_and_save(values, check_store)


def _ask_chat_id(settings: Settings, code: str, *, private: bool) -> str | None:
    while not (typed := ask("Press Enter when that is done, or type the id, or skip")):
        try:
            chat = _chat_with_code(settings, code, private=private)
        except DeskwrenError as error:
            tell(str(error))
        else:
            name = printable(one_line(chat.get("title") or chat.get("first_name", "")))
            tell(f"That is {name}, with the id {chat['id']}.")
            return str(chat["id"])
    return None if typed.lower() == "skip" else typed


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(8))


def _allow_message_updates(settings: Settings) -> None:
    """Telegram drops the kinds of update that the bot's last program did not ask for."""
    allowed = call(settings, "getWebhookInfo").get("allowed_updates")
    if allowed and "message" not in allowed:
        call(settings, "getUpdates", limit=1, allowed_updates=[*allowed, "message"])


def _chat_with_code(settings: Settings, code: str, *, private: bool) -> Payload:
    """Find the chat in which the owner wrote the code."""
    # With no offset nothing is confirmed, so customers' messages go on waiting for the worker.
    updates = call(settings, "getUpdates", limit=_UPDATES_PER_CALL)
    found: Payload | None = None
    for message in (update["message"] for update in updates if "message" in update):
        chat = message["chat"]
        if (
            found is None
            and code in message.get("text", "").upper()
            and (chat["type"] == "private") == private
        ):
            found = chat
        # Turning topics on can give a group a new id.
        elif found and chat["id"] == found["id"] and "migrate_to_chat_id" in message:
            found = found | {"id": message["migrate_to_chat_id"]}
    if found:
        return found
    if len(updates) >= _UPDATES_PER_CALL:
        raise DeskwrenError(
            f"{_UPDATES_PER_CALL} or more updates wait ahead of yours: type the id, "
            "or skip this and come back when deskwren run has answered them."
        )
    raise DeskwrenError(
        "The code has not arrived: send it now. A running worker would take it, so stop any first."
    )
