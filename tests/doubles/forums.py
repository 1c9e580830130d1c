"""Groups and their topics."""

from dataclasses import dataclass, field

from .botapi import bad_request, failure
from .botserver import BOT, serves
from .chats import Chats, person

ICON_COLOR = 0x6FB9F0
ADMIN_ID = 900
GROUP_BOT, CHANNEL_BOT = 1087968824, 136817688
GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
UNGRANTED = (
    *("can_be_edited", "is_anonymous", "can_manage_video_chats", "can_restrict_members"),
    *("can_promote_members", "can_change_info", "can_invite_users"),
    *("can_post_stories", "can_edit_stories", "can_delete_stories"),
)


@dataclass
class Topic:
    name: str
    created: dict  # the service message, whose id is the topic's
    closed: bool = False

    @property
    def fields(self):
        """What every message in the topic carries, though nobody replied to anything."""
        thread = {"message_thread_id": self.created["message_id"], "is_topic_message": True}
        return thread | {"reply_to_message": self.created}


@dataclass
class Group:
    rights: dict = field(default_factory=dict)
    is_admin: bool = True
    members: set = field(default_factory=set)
    topics: dict = field(default_factory=dict)


class Forums(Chats):
    def __init__(self, token):
        super().__init__(token)
        self._groups = {}
        self._private_topics = {}  # by user and thread

    def forum(
        self,
        group_id,
        is_forum=True,
        can_manage_topics=True,
        *,
        can_delete_messages=True,
        is_admin=True,
        members=(),
    ):
        """Put the bot in a supergroup. Calling it again changes the settings and keeps the topics."""
        chat = {"id": group_id, "type": "supergroup", "title": "Staff"} | (
            {"is_forum": True} if is_forum else {}
        )
        with self._changed:
            self._chats[group_id] = chat
            # Id 1 belongs to General, so no topic may get it.
            self._message_ids[None, group_id] = max(1, self._message_ids[None, group_id])
            group = self._groups.setdefault(group_id, Group())
            group.is_admin = is_admin
            group.members.update(members)
            group.rights = {
                "can_manage_topics": is_admin and can_manage_topics,
                "can_delete_messages": is_admin and can_delete_messages,
            }
        return chat

    def topics(self, group_id):
        """The names by thread id, closed topics included."""
        with self._changed:
            return {thread_id: topic.name for thread_id, topic in self._groups[group_id].topics.items()}

    def closed_topics(self, group_id):
        with self._changed:
            return {thread_id for thread_id, topic in self._groups[group_id].topics.items() if topic.closed}

    def say_in_topic(self, user_id, group_id, thread_id, text, **fields):
        """Write in a topic, or in General if `thread_id` is None."""
        with self._changed:
            group = self._groups[group_id]
            group.members.add(user_id)
            in_topic = {} if thread_id is None else group.topics[thread_id].fields
            return self.say(
                user_id, text, chat=self._chats[group_id], **{"first_name": "Staff"} | in_topic | fields
            )

    def say_as_chat(self, sender_chat, group_id, thread_id, text, **fields):
        """Write as a channel, or as the group itself, as an anonymous administrator does."""
        stand_in = GROUP_BOT if sender_chat["id"] == group_id else CHANNEL_BOT
        sender = {
            "from": {"id": stand_in, "is_bot": True, "first_name": "Channel"},
            "sender_chat": sender_chat,
        }
        return self.say_in_topic(stand_in, group_id, thread_id, text, **sender | fields)

    def private_topic(self, user_id, name="Orders"):
        """Start a topic in a private chat, and return the fields that each of its messages has."""
        with self._changed:
            self.has_topics_enabled = True
            thread = {"message_thread_id": self._message_ids[None, user_id] + 1, "is_topic_message": True}
            about = {"name": name, "icon_color": ICON_COLOR}
            topic = Topic(name, self.say(user_id, None, forum_topic_created=about, **thread))
            self._private_topics[user_id, thread["message_thread_id"]] = topic
            return topic.fields

    def delete_private_topic(self, user_id, thread_id):
        with self._changed:
            del self._private_topics[user_id, thread_id]

    def close_topic(self, group_id, thread_id, user_id=ADMIN_ID):
        with self._changed:
            topic = self._groups[group_id].topics[thread_id]
            topic.closed = True
            self._announce(topic, person(user_id, "Staff"), {"forum_topic_closed": {}})

    def delete_topic(self, group_id, thread_id):
        """Its messages go with it, and no update says so."""
        with self._changed:
            del self._groups[group_id].topics[thread_id]
            for key, message in list(self._messages.items()):
                if (message["chat"]["id"], message.get("message_thread_id")) == (group_id, thread_id):
                    del self._messages[key]

    def _announce(self, topic, sender, event):
        self.push({"message": self._post(topic.created["chat"], sender, topic.fields | event)})

    def _topic_fields(self, chat_id, thread_id):
        """What a message gets for being sent to this thread."""
        if thread_id is not None and chat_id > 0 and self.has_topics_enabled:
            if (chat_id, thread_id) not in self._private_topics:
                raise failure("message thread not found")
            return self._private_topics[chat_id, thread_id].fields
        if thread_id is None or chat_id not in self._groups or not self._chats[chat_id].get("is_forum"):
            return {}
        if (topic := self._groups[chat_id].topics.get(thread_id)) is None:
            raise failure("message thread not found")
        # A topic's creator can post in it even when it is closed, and the bot has created them all.
        return topic.fields

    def _known_chat(self, chat_id):
        if chat_id not in self._chats:
            raise failure("chat not found")
        return self._chats[chat_id]

    def _managed(self, parameters, action, right="can_manage_topics"):
        chat_id = parameters["chat_id"]
        if not self._known_chat(chat_id).get("is_forum"):
            raise failure("the chat is not a forum")
        group = self._groups.get(chat_id, Group())
        if not group.rights.get(right):
            raise failure(f"not enough rights to {action}")
        return group

    def _managed_topic(self, parameters, action, right="can_manage_topics"):
        topic = self._managed(parameters, action, right).topics.get(parameters["message_thread_id"])
        if topic is None:
            raise failure("TOPIC_ID_INVALID")
        return topic

    def _set_closed(self, parameters, closed, event):
        topic = self._managed_topic(parameters, "close or open the topic")
        if topic.closed == closed:
            raise failure("TOPIC_NOT_MODIFIED")
        topic.closed = closed
        self._announce(topic, BOT, {event: {}})
        return True

    @serves("createForumTopic")
    def _create_forum_topic(self, parameters):
        group = self._managed(parameters, "create a topic")
        about = {"name": _checked(parameters["name"]), "icon_color": parameters.get("icon_color", ICON_COLOR)}
        created = self._post(self._chats[parameters["chat_id"]], BOT, {"forum_topic_created": about})
        thread = {"message_thread_id": created["message_id"]}
        created = self._keep(created | thread | {"is_topic_message": True})
        group.topics[created["message_id"]] = Topic(about["name"], created)
        self.push({"message": created})
        return thread | about

    @serves("editForumTopic")
    def _edit_forum_topic(self, parameters):
        topic = self._managed_topic(parameters, "edit the topic")
        name = _checked(parameters.get("name") or topic.name)
        if name == topic.name and "icon_custom_emoji_id" not in parameters:
            raise failure("TOPIC_NOT_MODIFIED")
        topic.name = name
        self._announce(topic, BOT, {"forum_topic_edited": {"name": name}})
        return True

    @serves("closeForumTopic")
    def _close_forum_topic(self, parameters):
        return self._set_closed(parameters, True, "forum_topic_closed")

    @serves("reopenForumTopic")
    def _reopen_forum_topic(self, parameters):
        return self._set_closed(parameters, False, "forum_topic_reopened")

    @serves("deleteForumTopic")
    def _delete_forum_topic(self, parameters):
        self._managed_topic(parameters, "delete the topic", "can_delete_messages")
        self.delete_topic(parameters["chat_id"], parameters["message_thread_id"])
        return True

    @serves("getChat")
    def _get_chat(self, parameters):
        gifts = dict.fromkeys(GIFTS, False)
        details = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": gifts}
        return self._known_chat(parameters["chat_id"]) | details

    @serves("getChatMember")
    def _get_chat_member(self, parameters):
        chat_id, user_id = self._known_chat(parameters["chat_id"])["id"], parameters["user_id"]
        group = self._groups.get(chat_id, Group(is_admin=False, members={chat_id}))
        if user_id != BOT["id"]:
            return {
                "status": "member" if user_id in group.members else "left",
                "user": person(user_id, "Staff"),
            }
        if not group.is_admin:
            return {"status": "member", "user": BOT}
        rights = dict.fromkeys(UNGRANTED, False) | {"can_manage_chat": True} | group.rights
        return {"status": "administrator", "user": BOT, **rights}


def _checked(name):
    if not name.strip() or len(name) > 128:
        raise bad_request("a topic's name must have 1-128 characters")
    return name
