"""The token, the webhook, the admins and the staff group."""

from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.cli.setup.telegram_call import ChatUnknown, Unreachable, call
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError

_RIGHTS = {"can_manage_topics": "Manage Topics", "can_delete_messages": "Delete Messages"}
_NO_TOKEN = "get a token from @BotFather and set TELEGRAM_BOT_TOKEN, or run deskwren init"


def check_telegram(loaded: LoadedSettings) -> Iterator[Finding]:
    settings = loaded.settings
    [token] = check_token(loaded)
    yield token
    checks = {"webhook": _webhook, "admins": _admins, "staff group": _group}
    for subject, check in checks.items():
        if token.verdict is not Verdict.OK:
            yield Finding(Verdict.SKIPPED, subject, "It needs a working token.")
        elif bad := loaded.first_invalid(f"DESKWREN_{subject.replace(' ', '_').upper()}"):
            yield Finding(Verdict.SKIPPED, subject, f"Mend {bad} first.")
        else:
            yield from _run(subject, check, settings)


def check_token(loaded: LoadedSettings) -> Iterator[Finding]:
    settings = loaded.settings
    if bad := loaded.first_invalid("TELEGRAM_"):
        yield Finding(Verdict.SKIPPED, "token", f"Mend {bad} first.")
    elif settings.telegram_bot_token:
        yield from _run("token", _token, settings)
    elif settings.staff_group:
        yield Finding(Verdict.FAILED, "token", f"There is a staff group but no bot: {_NO_TOKEN}.")
    else:
        text = f"With no token, every command works but deskwren run. To go live, {_NO_TOKEN}."
        yield Finding(Verdict.NOTE, "token", text)


def check_admins(loaded: LoadedSettings) -> Iterator[Finding]:
    return _run("admins", _admins, loaded.settings)


def check_group(loaded: LoadedSettings) -> Iterator[Finding]:
    return _run("staff group", _group, loaded.settings)


def _run(
    subject: str, check: Callable[[Settings], Iterator[tuple[Verdict, str]]], settings: Settings
) -> Iterator[Finding]:
    try:
        for verdict, text in check(settings):
            yield Finding(verdict, subject, text)
    except DeskwrenError as error:
        yield Finding(Verdict.FAILED, subject, str(error))


def _token(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    match call(settings, "getMe"):
        case {"username": username}:
            yield Verdict.OK, f"The bot is @{username}."
        case _:
            raise Unreachable


def _webhook(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    info = call(settings, "getWebhookInfo")
    if info.get("url"):
        # The rest of a webhook's address is often a secret.
        where = (
            f"The bot's messages go to a webhook at {urlsplit(info['url']).hostname}, which blocks polling"
        )
        yield Verdict.FAILED, f"{where}: remove it with deskwren init, or the Bot API's deleteWebhook."
    else:
        yield (
            Verdict.OK,
            f"There is none. Updates waiting at Telegram: {info.get('pending_update_count', 0)}.",
        )


def _admins(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    if not settings.admins:
        yield Verdict.NOTE, "Nobody can use the admins' commands. To add one, run deskwren init."
    for admin in sorted(settings.admins):
        try:
            name = call(settings, "getChat", chat_id=admin).get("first_name", "")
        except ChatUnknown:
            remedy = "have them send it /start, or correct DESKWREN_ADMINS"
            yield Verdict.WARNING, f"The bot cannot write to {admin}: {remedy}."
        else:
            yield Verdict.OK, f"{admin} is {name}."


def _group(settings: Settings) -> Iterator[tuple[Verdict, str]]:
    if not settings.staff_group:
        told = "Cases go to the admins in private" if settings.admins else "Nobody is told of cases"
        yield Verdict.NOTE, f"{told}. To add a group, run deskwren init."
        return
    absent = "The bot is not in that group: add it as an administrator, or correct DESKWREN_STAFF_GROUP."
    bot_id = call(settings, "getMe")["id"]
    try:
        group = call(settings, "getChat", chat_id=settings.staff_group)
        bot = call(settings, "getChatMember", chat_id=settings.staff_group, user_id=bot_id)
    except ChatUnknown:
        raise DeskwrenError(absent) from None
    if bot["status"] in ("left", "kicked"):
        raise DeskwrenError(absent)
    problems = []
    if not group.get("is_forum"):
        problems.append("The group is not a forum: turn on Topics in its settings.")
    lacking = " and ".join(label for right, label in _RIGHTS.items() if not bot.get(right))
    if bot["status"] != "administrator":
        problems.append(
            f"The bot is not an administrator: make it one, with {' and '.join(_RIGHTS.values())}."
        )
    elif lacking:
        problems.append(f"The bot lacks rights: turn on {lacking} for it, under the group's Administrators.")
    for problem in problems:
        yield Verdict.FAILED, problem
    if not problems:
        yield Verdict.OK, f"The bot can manage topics and delete messages in {group.get('title')}."
