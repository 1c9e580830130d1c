"""Which chats exist, and erasing one."""

from deskwren_storage.repository import Repository

_TABLES_OF_A_CHAT = (
    "facts",
    "retractions",
    "terms",
    "messages",
    "import_parts",
    "aliases",
    "verified_orders",
    "chats",
)


class Chats(Repository):
    def ensure(self, chat: str) -> None:
        self._sql.run("INSERT INTO chats (chat) VALUES (?) ON CONFLICT DO NOTHING", chat)

    def exists(self, chat: str) -> bool:
        return self._sql.row("SELECT 1 FROM chats WHERE chat = ?", chat) is not None

    def ids(self) -> list[str]:
        return sorted(chat for (chat,) in self._sql.rows("SELECT chat FROM chats"))

    def drop(self, chat: str) -> None:
        """Delete what is remembered of a chat. Messages that wait for a turn, or to be sent, stay."""
        for table in _TABLES_OF_A_CHAT:
            self._sql.run(f"DELETE FROM {table} WHERE chat = ?", chat)

    def erase(self, chat: str) -> None:
        self.drop(chat)
        self._sql.run("DELETE FROM offers WHERE chat = ?", chat)
        # The rows stay, blank, so that an update which Telegram repeats is still known as seen.
        for queue in ("inbox", "outbox"):
            self._sql.run(f"UPDATE {queue} SET state = 'done', chat = '', payload = '' WHERE chat = ?", chat)
        # Without its claim, a turn that is under way cannot commit.
        self._sql.run("DELETE FROM claims WHERE chat = ?", chat)
