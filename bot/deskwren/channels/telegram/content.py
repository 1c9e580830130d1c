"""What a message holds: its words, its files, or only a notice of Telegram's."""

from collections.abc import Iterator, Sequence

from deskwren.parsing.rich_text import rich_text, with_addresses
from deskwren.text.sanitize import one_line, storable
from deskwren_storage.repositories.queues.entries import Payload

# An animation also has a `document`, so it comes first. A live photo also has a `photo`.
_FILE_KINDS = ("photo", "animation", "document", "video", "video_note", "voice", "audio", "sticker")

WORDED_KINDS = frozenset(
    {"text", "rich_message", "contact", "location", "venue", "checklist", "checklist_tasks_added"}
    | {"poll", "poll_option_added", "dice", "game", "invoice"}
)
"""The kinds of message that are read as text."""

NOTICES = frozenset(
    {"new_chat_members", "left_chat_member", "chat_owner_left", "chat_owner_changed", "pinned_message"}
    | {"new_chat_title", "new_chat_photo", "delete_chat_photo", "chat_background_set", "boost_added"}
    | {"group_chat_created", "supergroup_chat_created", "channel_chat_created", "managed_bot_created"}
    | {"migrate_to_chat_id", "migrate_from_chat_id", "message_auto_delete_timer_changed"}
    | {"successful_payment", "refunded_payment", "gift", "unique_gift", "gift_upgrade_sent"}
    | {"users_shared", "chat_shared", "connected_website", "write_access_allowed"}
    | {"proximity_alert_triggered", "checklist_tasks_done", "poll_option_deleted"}
    | {"direct_message_price_changed", "paid_message_price_changed"}
    | {"forum_topic_created", "forum_topic_edited", "forum_topic_closed", "forum_topic_reopened"}
    | {"general_forum_topic_hidden", "general_forum_topic_unhidden", "giveaway_created", "giveaway_completed"}
    | {"suggested_post_approved", "suggested_post_approval_failed", "suggested_post_declined"}
    | {"suggested_post_paid", "suggested_post_refunded", "video_chat_scheduled", "video_chat_started"}
    | {"video_chat_ended", "video_chat_participants_invited"}
)
"""Telegram's service messages. Any other kind, known or not, is taken to come from a person."""


def text_of(message: Payload) -> str:
    """What was typed as its text or caption, with the address of each hidden link."""
    if "rich_message" in message:
        return storable(rich_text(message["rich_message"]))
    text = linked_text(message, "text") or linked_text(message, "caption")
    # A link's preview can stay after the link itself has been deleted from the text.
    previewed = message.get("link_preview_options", {}).get("url")
    if previewed and not any(
        entity["type"] in ("url", "text_link") for entity in message.get("entities", ())
    ):
        text = with_addresses(text, [(0, len(text), previewed)])
    return storable(text)


def words_of(message: Payload) -> str:
    """The text, after a description of any other content. Empty for an unknown kind of message."""
    return f"{describe_content(message)} {text_of(message)}".strip()


def transcript_text(message: Payload) -> str:
    """`words_of`, or a placeholder if there are none, so that the transcript shows every message."""
    return words_of(message) or ("[empty message]" if "text" in message else "[unsupported message]")


def entities_field(holder: Payload, field: str) -> str:
    return "entities" if field == "text" and "entities" in holder else f"{field}_entities"


def linked_text(holder: Payload, field: str) -> str:
    text: str = holder.get(field) or ""
    hidden = [entity for entity in holder.get(entities_field(holder, field), ()) if entity.get("url")]
    if not hidden:
        return text
    units = text.encode("utf-16-le", "surrogatepass")

    def place(offset: int) -> int:
        return len(units[: 2 * offset].decode("utf-16-le", "surrogatepass"))

    return with_addresses(
        text,
        [(place(link["offset"]), place(link["offset"] + link["length"]), link["url"]) for link in hidden],
    )


def files_in(message: Payload) -> list[tuple[str, Payload]]:
    """Each file's kind, and Telegram's description of it. Only a rich message can have several."""
    if "rich_message" in message:
        return list(_files_of_blocks(message["rich_message"].get("blocks", ())))
    kind = next((kind for kind in _FILE_KINDS if message.get(kind)), None)
    # A photo comes in several sizes, of which the last is the largest.
    return [(kind, message[kind][-1] if kind == "photo" else message[kind])] if kind else []


def _files_of_blocks(blocks: Sequence[Payload]) -> Iterator[tuple[str, Payload]]:
    for block in blocks:
        yield from files_in(block | {"voice": block["voice_note"]} if "voice_note" in block else block)
        yield from _files_of_blocks([*block.get("blocks", ()), *block.get("items", ())])


def describe_content(message: Payload) -> str:
    """Describe what a message holds besides its text or caption. A file becomes a placeholder."""
    if contact := message.get("contact"):
        name = f"{contact.get('first_name', '')} {contact.get('last_name', '')}"
        phone = contact.get("phone_number", "")
        # An account's number is international, but some apps leave out its plus.
        plus = "+" if contact.get("user_id") and phone.isdecimal() and not phone.startswith("0") else ""
        return _bracketed(f"contact: {name}, phone {plus}{phone}")
    venue = message.get("venue", {})
    if place := message.get("location") or venue.get("location"):
        named = f"{venue.get('title', '')} {venue.get('address', '')}"
        return _bracketed(f"location: {named} {place.get('latitude')}, {place.get('longitude')}")
    if poll := message.get("poll"):
        asked = [linked_text(poll, field) for field in ("question", "description", "explanation")]
        return _listed("poll", asked, poll.get("options", ()))
    if added := message.get("poll_option_added"):
        return _listed("poll option", [linked_text(added, "option_text")], ())
    if checklist := message.get("checklist") or message.get("checklist_tasks_added"):
        return _listed("checklist", [linked_text(checklist, "title")], checklist.get("tasks", ()))
    if dice := message.get("dice"):
        return _bracketed(f"dice {dice.get('emoji', '')} {dice.get('value', '')}")
    for kind in ("game", "invoice"):
        if offered := message.get(kind):
            return _bracketed(f"{kind}: {offered.get('title', '')}, {offered.get('description', '')}")
    if "rich_message" not in message and (files := files_in(message)):
        [(kind, file)] = files
        return _bracketed(f"{kind.replace('_', ' ')} {file.get('emoji') or file.get('file_name', '')[:80]}")
    return ""


def _listed(kind: str, heading: Sequence[str], items: Sequence[Payload]) -> str:
    lines = [f"{'☑' if item.get('completion_date') else '-'} {linked_text(item, 'text')}" for item in items]
    return storable(f"[{kind}] " + "\n".join(filter(None, [*heading, *lines])))


def _bracketed(text: str) -> str:
    """A bracket in a file's name would end the placeholder, and the rest would pass for typed words."""
    return f"[{one_line(storable(text)).replace(' ,', ',').replace('[', '(').replace(']', ')')}]"
