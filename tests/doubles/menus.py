"""The command menus, one for each scope and language."""

import re

from .botapi import bad_request
from .botserver import BotServer, serves

# The fields that each scope takes beside its type.
SCOPES = {
    "default": set(),
    "all_private_chats": set(),
    "all_group_chats": set(),
    "all_chat_administrators": set(),
    "chat": {"chat_id"},
    "chat_administrators": {"chat_id"},
    "chat_member": {"chat_id", "user_id"},
}


class Menus(BotServer):
    def __init__(self, token):
        super().__init__(token)
        self._menus = {}

    def menu(self, scope="default", language_code="", **ids):
        """Descriptions by command, as set for exactly this scope: `menu("chat", chat_id=7)`."""
        with self._changed:
            return dict(self._menus.get(_key({"type": scope, **ids}, language_code), {}))

    @serves("setMyCommands")
    def _set_my_commands(self, parameters):
        commands, language_code = parameters["commands"], parameters.get("language_code", "")
        scope = parameters.get("scope", {"type": "default"})
        if not all(re.fullmatch(r"[a-z0-9_]{1,32}", entry["command"]) for entry in commands):
            raise bad_request("BOT_COMMAND_INVALID")
        if not all(1 <= len(entry.get("description", "")) <= 256 for entry in commands):
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        if len(commands) > 100:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        if not re.fullmatch(r"([a-z]{2})?", language_code):
            raise bad_request("invalid language code specified")
        if SCOPES.get(scope.get("type")) != scope.keys() - {"type"}:
            raise bad_request("can't parse BotCommandScope")
        self._menus[_key(scope, language_code)] = {
            entry["command"]: entry["description"] for entry in commands
        }
        return True


def _key(scope, language_code):
    return frozenset(scope.items()), language_code
