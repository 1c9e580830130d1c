"""Where staff see each chat: its topic in their group, and the posts made about it."""

from dataclasses import dataclass

from deskwren_storage.repositories.base import Repository, locks_chat

# How many messages of other topics can come between the parts of an album or of a split text.
_MOST_MESSAGES_BETWEEN_PARTS = 500


@dataclass(frozen=True, slots=True)
class Topic:
    group_id: int
    thread_id: int
    name: str


@dataclass(frozen=True, slots=True)
class Post:
    message_id: int
    digest: str = ""
    """Extra data about the post, such as a hash that tells whether a card needs editing."""


class Topics(Repository):
    @locks_chat
    def of(self, chat: str) -> list[Topic]:
        rows = self._sql.rows("SELECT group_id, thread_id, name FROM topics WHERE chat = ?", chat)
        return [Topic(*row) for row in rows]

    @locks_chat
    def save(self, chat: str, topic: Topic) -> None:
        self._sql.run(
            "INSERT INTO topics (chat, group_id, thread_id, name) VALUES (?, ?, ?, ?)"
            " ON CONFLICT (chat, group_id)"
            " DO UPDATE SET thread_id = excluded.thread_id, name = excluded.name",
            *(chat, topic.group_id, topic.thread_id, topic.name),
        )

    @locks_chat
    def forget(self, chat: str, group_id: int) -> None:
        self._sql.run("DELETE FROM topics WHERE chat = ? AND group_id = ?", chat, group_id)
        self._sql.run("DELETE FROM staff_posts WHERE chat = ? AND destination = ?", chat, group_id)

    def chat_in(self, group_id: int, thread_id: int) -> str | None:
        chat: str | None = self._sql.value(
            "SELECT chat FROM topics WHERE group_id = ? AND thread_id = ?", group_id, thread_id
        )
        return chat

    @locks_chat
    def post(self, chat: str, destination: int, tag: str) -> Post | None:
        row = self._sql.row(
            "SELECT message_id, digest FROM staff_posts WHERE chat = ? AND destination = ? AND tag = ?",
            *(chat, destination, tag),
        )
        return Post(*row) if row else None

    @locks_chat
    def posted_anywhere(self, chat: str, tag: str) -> bool:
        return self._sql.row("SELECT 1 FROM staff_posts WHERE chat = ? AND tag = ?", chat, tag) is not None

    @locks_chat
    def save_post(self, chat: str, destination: int, tag: str, post: Post) -> None:
        self._sql.run(
            "INSERT INTO staff_posts (chat, destination, tag, message_id, digest) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (chat, destination, tag)"
            " DO UPDATE SET message_id = excluded.message_id, digest = excluded.digest",
            *(chat, destination, tag, post.message_id, post.digest),
        )

    def post_before(self, destination: int, message_id: int, tag: str) -> Post | None:
        """The nearest earlier post with this tag, whichever chat it is about."""
        row = self._sql.row(
            "SELECT message_id, digest FROM staff_posts WHERE destination = ? AND tag = ?"
            " AND message_id < ? AND message_id > ? ORDER BY message_id DESC LIMIT 1",
            *(destination, tag, message_id, message_id - _MOST_MESSAGES_BETWEEN_PARTS),
        )
        return Post(*row) if row else None

    @locks_chat
    def mark_private(self, chat: str, destination: int, message_id: int) -> None:
        self.save_post(chat, destination, f"private:{message_id}", Post(message_id))

    def is_private(self, destination: int, message_id: int) -> bool:
        marked = "SELECT 1 FROM staff_posts WHERE destination = ? AND message_id = ? AND tag = ?"
        return self._sql.row(marked, destination, message_id, f"private:{message_id}") is not None

    def forget_posts_to_admins(self) -> None:
        self._sql.lock_exclusive()
        self._sql.run("DELETE FROM staff_posts WHERE destination > 0")

    def chat_of_post(self, destination: int, message_id: int) -> str | None:
        chat: str | None = self._sql.value(
            "SELECT chat FROM staff_posts WHERE destination = ? AND message_id = ?", destination, message_id
        )
        return chat
