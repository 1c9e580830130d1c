"""Which chats exist, and erasing one."""

from deskwren_storage.repository import Repository

STAFF_SIDE = "@staff/"
"""Before a chat's id, it names the queue of what staff write and are shown about that chat."""

_MEMORY = (
    "facts",
    "retractions",
    "terms",
    "messages",
    "revisions",
    "import_parts",
    "aliases",
    "verified_orders",
    "chats",
)
_DESK = ("cases", "promises", "contacts", "state", "topics", "staff_posts", "misses", "offers", "attachments")


class Chats(Repository):
    def ensure(self, chat: str) -> None:
        self._sql.run("INSERT INTO chats (chat) VALUES (?) ON CONFLICT DO NOTHING", chat)

    def exists(self, chat: str) -> bool:
        return self._sql.row("SELECT 1 FROM chats WHERE chat = ?", chat) is not None

    def ids(self) -> list[str]:
        return sorted(chat for (chat,) in self._sql.rows("SELECT chat FROM chats"))

    def drop(self, chat: str) -> None:
        """Delete what is remembered of a chat. Its cases and its queues stay."""
        self._delete(chat, _MEMORY)

    def erase(self, chat: str) -> None:
        self._delete(chat, _MEMORY + _DESK)
        sides = (chat, STAFF_SIDE + chat)
        # The rows stay, blank, so that an update which Telegram repeats is still known as seen.
        for queue in ("inbox", "outbox"):
            self._sql.run(
                f"UPDATE {queue} SET state = 'done', chat = '', payload = '' WHERE chat IN (?, ?)", *sides
            )
        # Without its claim, work that is under way cannot commit.
        self._sql.run("DELETE FROM claims WHERE chat IN (?, ?)", *sides)

    def _delete(self, chat: str, tables: tuple[str, ...]) -> None:
        for table in tables:
            self._sql.run(f"DELETE FROM {table} WHERE chat = ?", chat)
