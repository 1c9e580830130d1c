"""A Bot API server for one bot.

To serve another method, add its names to botapi_fields.json and its handler to `HANDLERS`.
"""

import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from types import MappingProxyType
from urllib.parse import unquote

from .botapi import ApiError, Malformed, bad_request, check_names, check_text, read_parameters
from .double import Double
from .entities import command_entities
from .faults import PATIENCE_SECONDS
from .server import Response
from .updates import UpdateQueue

TOKEN = "123456:not-a-real-token"
BOT = {"id": 123456, "is_bot": True, "first_name": "Shop", "username": "shop_bot"}
WEBHOOK_ACTIVE = (
    "Conflict: can't use getUpdates method while webhook is active; "
    "use deleteWebhook to delete the webhook first"
)


@dataclass(frozen=True)
class Drop:
    delivered: bool


class TelegramDouble(Double):
    """Point a `Bot` at it with `base_url=f"{url}/bot"` and `base_file_url=f"{url}/file/bot"`."""

    def __init__(self, token=TOKEN):
        super().__init__()
        self.token = token
        self.webhook = None
        self.refused = []  # "method: description" for each malformed call
        self._updates = UpdateQueue(self._changed, self._closed)
        self._attempts = defaultdict(list)
        self._calls = defaultdict(list)
        self._texts = defaultdict(list)
        self._chats = {}
        self._message_ids = Counter()

    # What people do

    def push(self, update):
        """Queue an update and return its id. A kind that the bot has excluded is dropped."""
        with self._changed:
            return self._updates.push(update)

    def say(self, user_id, text, *, language_code="en", first_name="Customer", chat=None, **fields):
        """Write to the bot, in private unless `chat` is a Chat object. `text` is None for media."""
        sender = {"id": user_id, "is_bot": False, "first_name": first_name}
        if language_code:
            sender["language_code"] = language_code
        chat = chat or {"id": user_id, "type": "private", "first_name": first_name}
        content = {} if text is None else {"text": text}
        for name, words in (("entities", text), ("caption_entities", fields.get("caption"))):
            if entities := command_entities(words or ""):
                content[name] = entities
        with self._changed:
            self._chats[chat["id"]] = chat
            message = self._new_message(chat, sender) | content | fields
            self.push({"message": message})
        return message

    # What the bot did

    def calls(self, method):
        """The parameters of each call that was carried out. A poll counts from when it starts."""
        with self._changed:
            return list(self._calls[method])

    def attempts(self, method):
        """Like `calls`, with those that were held, failed or dropped."""
        with self._changed:
            return list(self._attempts[method])

    def texts(self, chat_id):
        with self._changed:
            return list(self._texts[chat_id])

    def wait_for_texts(self, chat_id, count, timeout=PATIENCE_SECONDS):
        """All of a chat's texts, once there are at least `count`."""
        self._wait(lambda: len(self._texts[chat_id]) >= count, timeout)
        texts = self.texts(chat_id)
        if len(texts) < count:
            raise AssertionError(f"Chat {chat_id} got {len(texts)} of {count} texts in {timeout} s: {texts}")
        return texts

    @property
    def unconfirmed(self):
        with self._changed:
            return list(self._updates.unconfirmed)

    @property
    def polling(self):
        """Whether a long poll is waiting. That of a killed client waits on, as on Telegram."""
        return self._updates.waiter is not None

    # What goes wrong

    def restart_update_ids(self, next_id):
        """Telegram does this after a quiet week, and the new id can be lower."""
        with self._changed:
            self._updates.next_id = next_id

    def fail(self, method, status, description, *, times=1, chat_id=None, parameters=None):
        """Answer the next calls with an error; with `times=None`, all until `heal()`."""
        self._add_fault(_matcher(method, chat_id), ApiError(status, description, parameters).response, times)

    def drop(self, method, times=1, *, chat_id=None, delivered=False):
        """Hang up on the next calls. With `delivered`, they take effect first."""
        self._add_fault(_matcher(method, chat_id), Drop(delivered), times)

    def hold(self, method, *, chat_id=None):
        """Keep new calls waiting. They take effect on release, even if their client has died."""
        return self._add_gate(_matcher(method, chat_id))

    # Serving

    def _respond(self, request):
        route = re.fullmatch(r"/bot([^/]*)/(.*)", unquote(request.path))
        token, method = route.groups() if route else (None, request.path)
        try:
            if not route:
                raise Malformed(404, "Not Found")
            if token != self.token:
                raise ApiError(401, "Unauthorized")
            parameters = read_parameters(request)
            check_names(method, parameters)
            return self._attempt(method, parameters)
        except ApiError as error:
            if isinstance(error, Malformed):
                with self._changed:
                    self.refused.append(f"{method}: {error}")
                    self._changed.notify_all()
            return error.response

    def _attempt(self, method, parameters):
        with self._changed:
            self._attempts[method].append(parameters)
            self._changed.notify_all()
        self._pass_gates((method, parameters))
        fault = self._take_fault((method, parameters))
        if fault is None:
            return Response(200, {"ok": True, "result": self._carry_out(method, parameters)})
        if not isinstance(fault, Drop):
            return fault
        if fault.delivered:
            self._carry_out(method, parameters)
        return None

    def _carry_out(self, method, parameters):
        with self._changed:
            result = self.HANDLERS[method](self, parameters)
            if method != "getUpdates":
                self._calls[method].append(parameters)
            self._changed.notify_all()
            return result

    def _new_message(self, chat, sender):
        self._message_ids[chat["id"]] += 1
        message_id = self._message_ids[chat["id"]]
        return {"message_id": message_id, "from": sender, "chat": chat, "date": int(time.time())}

    # A handler runs under the lock, and returns the call's result or raises ApiError.

    def _get_me(self, parameters):
        return BOT

    def _get_updates(self, parameters):
        if self.webhook:
            raise ApiError(409, WEBHOOK_ACTIVE)
        # Recorded before the wait, which can outlast the test.
        self._calls["getUpdates"].append(parameters)
        return self._updates.poll(**parameters)

    def _set_my_commands(self, parameters):
        if not all(re.fullmatch(r"[a-z0-9_]{1,32}", entry["command"]) for entry in parameters["commands"]):
            raise bad_request("BOT_COMMAND_INVALID")
        return True

    def _send_message(self, parameters):
        chat_id, text = parameters["chat_id"], parameters["text"]
        if not isinstance(chat_id, int):
            raise bad_request("chat not found")
        check_text(text)
        self._texts[chat_id].append(text)
        chat = self._chats.get(chat_id, {"id": chat_id, "type": "private" if chat_id > 0 else "supergroup"})
        return self._new_message(chat, BOT) | {"text": text}

    def _send_chat_action(self, parameters):
        return True

    HANDLERS = MappingProxyType(
        {
            "getMe": _get_me,
            "getUpdates": _get_updates,
            "sendChatAction": _send_chat_action,
            "sendMessage": _send_message,
            "setMyCommands": _set_my_commands,
        }
    )


def _matcher(method, chat_id):
    if method not in TelegramDouble.HANDLERS:
        raise ValueError(f"The double does not serve {method}, so this would never happen.")

    def matches(call):
        called, parameters = call
        return called == method and chat_id in (None, parameters.get("chat_id"))

    return matches
