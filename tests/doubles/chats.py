"""Chats and their messages, and what people do in them."""

import time
from collections import Counter

from .botserver import BOT
from .entities import command_entities
from .files import Files
from .polling import Polling

ENTITIES_OF = {"text": "entities", "caption": "caption_entities"}


class Chats(Polling, Files):
    """A stored message is replaced, never changed, so the copy that a test or an update holds stays old."""

    def __init__(self, token):
        super().__init__(token)
        self._chats = {}
        self._messages = {}
        self._message_ids = Counter()
        self._blocked = set()
        self.seconds = time.time  # what dates the messages

    def say(self, user_id, text, *, language_code="en", first_name="Customer", chat=None, **fields):
        """Write to the bot, in private unless `chat` is a Chat object. `text` is None for media."""
        chat = chat or private_chat(user_id, first_name)
        with self._changed:
            self._chats[chat["id"]] = chat
            message = self._post(chat, person(user_id, first_name, language_code), self._typed(text, fields))
            self.push({"message": message})
        return message

    def edit(self, message, new_text):
        """Change the text of a person's message, or the caption if it has no text."""
        field = "text" if "text" in message else "caption"
        edited = without(message, ENTITIES_OF[field]) | _marked(field, new_text) | {"edit_date": self._now()}
        kind = "edited_business_message" if "business_connection_id" in message else "edited_message"
        with self._changed:
            self.push({kind: self._keep(edited)})
        return edited

    def say_rich(self, user_id, *blocks, **fields):
        """A rich message has no `text`. A string or a list of runs stands for a paragraph."""
        return self.say(user_id, None, rich_message=rich(*blocks), **fields)

    def restart_message_ids(self):
        """Private chats count from 1 again, as they do for a new bot."""
        with self._changed:
            for connection, chat_id in self._message_ids:
                if chat_id > 0:
                    self._message_ids[connection, chat_id] = 0

    def _now(self):
        return int(self.seconds())

    def block(self, user_id):
        with self._changed:
            self._blocked.add(user_id)
            self._report_status(user_id, "member", "kicked")

    def unblock(self, user_id):
        with self._changed:
            self._blocked.discard(user_id)
            self._report_status(user_id, "kicked", "member")

    def _report_status(self, user_id, old, new):
        def member(status):
            return {"user": BOT, "status": status} | ({"until_date": 0} if status == "kicked" else {})

        change = {"chat": self._chat(user_id), "from": person(user_id), "date": self._now()}
        self.push(
            {"my_chat_member": change | {"old_chat_member": member(old), "new_chat_member": member(new)}}
        )

    def _chat(self, chat_id):
        return self._chats.get(chat_id, {"id": chat_id, "type": "private" if chat_id > 0 else "supergroup"})

    def _typed(self, text, fields):
        # A quoted message comes without the one that it replies to in turn.
        if quoted := fields.get("reply_to_message"):
            fields = fields | {"reply_to_message": without(quoted, "reply_to_message")}
        return (
            _marked("text", text) | _marked("caption", fields.get("caption")) | fields | self._media(fields)
        )

    def _post(self, chat, sender, fields):
        """Add a message to a chat. A Business chat counts apart from the direct one with the same id."""
        counter = (fields.get("business_connection_id"), chat["id"])
        self._message_ids[counter] += 1
        head = {"message_id": self._message_ids[counter], "from": sender, "chat": chat, "date": self._now()}
        return self._keep(head | fields)

    def _keep(self, message):
        self._messages[key_of(message)] = message
        return message


def key_of(message):
    return message.get("business_connection_id"), message["chat"]["id"], message["message_id"]


def person(user_id, first_name="Customer", language_code="en"):
    language = {"language_code": language_code} if language_code else {}
    return {"id": user_id, "is_bot": False, "first_name": first_name, **language}


def rich(*blocks):
    return {
        "blocks": [one if isinstance(one, dict) else {"type": "paragraph", "text": one} for one in blocks]
    }


def private_chat(user_id, first_name):
    return {"id": user_id, "type": "private", "first_name": first_name}


def without(message, *names):
    return {name: value for name, value in message.items() if name not in names}


def _marked(field, words):
    if words is None:
        return {}
    entities = command_entities(words)
    return {field: words} | ({ENTITIES_OF[field]: entities} if entities else {})
