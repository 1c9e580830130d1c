"""The ids by which a channel's updates and messages are known, which the channel may use again."""

from deskwren_storage.repository import Repository, locks_chat


class Sources(Repository):
    def in_inbox(self, source: str) -> bool:
        return self._sql.row("SELECT 1 FROM inbox WHERE source = ?", source) is not None

    @locks_chat
    def release(self, chat: str, source: str) -> None:
        """Free a source for a new message. The message that had it stays."""
        self._sql.run("UPDATE messages SET source = NULL WHERE chat = ? AND source = ?", chat, source)
