"""Which customer a staff message is about, and whether it is private.

A reply inherits both from the message that it answers. So do later parts of an album or a split text.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches

from deskwren.channels.telegram.content import files_in, text_of, words_of
from deskwren.channels.telegram.updates import MALFORMED, Incoming, read_update
from deskwren.text.sanitize import digest
from deskwren.text.splitting import utf16_length
from deskwren_prompts import LANGUAGES, translate
from deskwren_storage.repositories.desk.topics import Post
from deskwren_storage.repositories.queues.entries import Entry, Payload
from deskwren_storage.store import Transaction

# `/note: rude`, `/ note` and `\note` are no commands to Telegram, but were never meant for the customer.
# In a rich message, the placeholders of files can come first.
_STARTS_AS_COMMAND = re.compile(
    r"(?:\[[a-z ]+\]|[\s\u200b-\u200f\u2060-\u2069\ufeff])*[/／∕⁄\\＼]+\s*[^\W\d]"
)
# `Done! /resolve`, `!note`, `.note` and `note/`. They count only if the word is close to a command's name.
_STRAY_COMMAND = re.compile(
    r"(?<![\w/\\])[/／\\]([a-z]{3,12})(?![\w/\\-]|\.\w)|\A[.!?|]([a-z]{3,12})\b|\A([a-z]{3,12})[/\\](?!\S)",
    re.IGNORECASE | re.ASCII,
)
STAFF_COMMAND_NAMES = (
    *("note", "draft", "say", "save", "unsave", "order", "fact", "remind", "why", "verify", "resolve"),
    *("unsend", "ban", "unban", "tell", "teach", "chats", "find"),
)
# Two swapped letters in "note" are this close, and "/day" and "say" are not.
_CLOSE_TO_A_NAME = 0.75
_PRIVATE_NOTICES = ("staff_noted", "staff_commands", "staff_kept_private")
# Telegram's apps cut a long text at a break in the second half of its 4,096 characters.
_SHORTEST_PART = 2000
_NEXT_PART_SECONDS = 30


def chat_concerned(tx: Transaction, incoming: Incoming) -> str | None:
    """In an admin's private chat, the customer of the post that this replies to or continues."""
    own = [incoming.message_id] if incoming.is_edit else []
    chats = (tx.topics.chat_of_post(incoming.chat_id, earlier) for earlier in own + _follows(tx, incoming))
    return next(filter(None, chats), None)


def meant_as_command(message: Payload) -> bool:
    return starts_as_command(message) or bool(stray_command(text_of(message)))


def starts_as_command(message: Payload) -> bool:
    return _STARTS_AS_COMMAND.match(text_of(message)) is not None


def stray_command(text: str) -> str:
    """A staff command that is misplaced or has the wrong sign, as it was typed, or empty text."""
    for found in _STRAY_COMMAND.finditer(text):
        if is_close_to(found[1] or found[2] or found[3], STAFF_COMMAND_NAMES):
            return found[0]
    return ""


def is_close_to(word: str, names: Iterable[str]) -> bool:
    """Whether it is one of these commands' names, or a slip of the finger away from one."""
    return bool(get_close_matches(word.lower(), names, 1, _CLOSE_TO_A_NAME))


def forwards_a_post(incoming: Incoming) -> bool:
    """Whether it forwards a message of the bot, such as another customer's card."""
    sender = incoming.message.get("forward_origin", {}).get("sender_user", {})
    return "id" in sender and sender["id"] == incoming.received_by


def is_note(incoming: Incoming) -> bool:
    return bool(incoming.command and incoming.command.name == "note")


def is_private(tx: Transaction, incoming: Incoming, behind: Sequence[Entry]) -> bool:
    """`behind` are the entries that wait after it: any part of an album can have the caption."""
    earlier = [(incoming.chat_id, message_id) for message_id in _follows(tx, incoming)]
    if "message_id" in (elsewhere := incoming.message.get("external_reply", {})):
        earlier.append((elsewhere["chat"]["id"], elsewhere["message_id"]))
    return (
        any(tx.topics.is_private(*post) for post in earlier)
        or any(map(meant_as_command, [incoming.message, *_rest_of_album(incoming, behind)]))
        or _reads_as_private(incoming.replied_to)
        or forwards_a_post(incoming)
    )


def record(tx: Transaction, chat: str, incoming: Incoming, *, private: bool) -> None:
    """Store what later messages inherit from this one. Of a note, only ids are stored."""
    place, message_id = incoming.chat_id, incoming.message_id
    if private:
        tx.topics.mark_private(chat, place, message_id)
    if not private or meant_as_command(incoming.message):
        tx.topics.save_post(chat, place, f"said:{message_id}", Post(message_id, _wording(incoming)))
    if incoming.album:
        tx.topics.save_post(chat, place, f"album:{incoming.album}", Post(message_id))
    # The sender's latest post holds, as its digest, the time until which a split text may continue.
    goes_on = utf16_length(incoming.text) >= _SHORTEST_PART
    until = str(incoming.message.get("date", 0) + _NEXT_PART_SECONDS) if goes_on else ""
    tx.topics.save_post(chat, place, _latest_tag(incoming), Post(message_id, until))


def origin_of(message: Payload) -> str:
    """A new bot reuses message ids, so the date is a part of it. An edit keeps the date."""
    return f"{message['chat']['id']}:{message['message_id']}:{message.get('date', 0)}"


def wording_of(message: Payload) -> str:
    """A hash of the words and their formatting."""
    return digest(repr((words_of(message), message.get("entities") or message.get("caption_entities"))))


def files_of(message: Payload) -> str:
    """A hash of the files. A file's `file_id` can differ from one update to the next."""
    return digest(repr([file.get("file_unique_id") for _, file in files_in(message)]))


def reworded(tx: Transaction, chat: str, edit: Incoming) -> bool:
    """Whether this edit changes a command, or what the customer was sent. The new wording is noted."""
    tag, new = f"said:{edit.message_id}", Post(edit.message_id, _wording(edit))
    if tx.topics.post(chat, edit.chat_id, tag) in (None, new):
        return False
    tx.topics.save_post(chat, edit.chat_id, tag, new)
    return True


def continues_album(tx: Transaction, incoming: Incoming) -> bool:
    """Whether an earlier part of its album has been recorded."""
    return _earlier_in_album(tx, incoming) is not None


def _earlier_in_album(tx: Transaction, incoming: Incoming) -> Post | None:
    if incoming.album is None:
        return None
    return tx.topics.post_before(incoming.chat_id, incoming.message_id, f"album:{incoming.album}")


def _latest_tag(incoming: Incoming) -> str:
    return f"last:{incoming.sender_id}:{incoming.message.get('message_thread_id')}"


def _wording(incoming: Incoming) -> str:
    """All notes have the same, so that an edit counts only if it makes the note something else."""
    return "note" if is_note(incoming) else digest(words_of(incoming.message))


def _follows(tx: Transaction, incoming: Incoming) -> list[int]:
    """The ids of the messages that it replies to or continues."""
    place, message_id = incoming.chat_id, incoming.message_id
    found = [incoming.replied_to["message_id"]] if incoming.replied_to else []
    if part := _earlier_in_album(tx, incoming):
        found.append(part.message_id)
    last = tx.topics.post_before(place, message_id, _latest_tag(incoming))
    if last and last.digest and incoming.message.get("date", 0) <= int(last.digest):
        found.append(last.message_id)
    return found


def _rest_of_album(incoming: Incoming, behind: Sequence[Entry]) -> list[Payload]:
    parts = []
    for entry in behind if incoming.album else ():
        with suppress(*MALFORMED):
            if (other := read_update(entry.payload)) and other.album == incoming.album:
                parts.append(other.message)
    return parts


def _reads_as_private(message: Payload) -> bool:
    """Judge by the text: a notice sent just before the worker was killed has no record."""
    notices = (translate(language, key) for language in LANGUAGES for key in _PRIVATE_NOTICES)
    return bool(message) and (starts_as_command(message) or text_of(message) in notices)
