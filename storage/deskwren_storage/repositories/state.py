"""Small switches and markers, of the whole shop or of one chat."""

from deskwren_storage.repositories.base import Repository, locks_chat

SHOP = ""


class State(Repository):
    @locks_chat
    def get(self, chat: str, name: str) -> str | None:
        found: str | None = self._sql.value("SELECT value FROM state WHERE chat = ? AND name = ?", chat, name)
        return found

    @locks_chat
    def set(self, chat: str, name: str, value: str) -> bool:
        """Return whether that changed anything, so that a caller can act on a change once."""
        return self._changed(
            chat,
            self._sql.run(
                "INSERT INTO state (chat, name, value) VALUES (?, ?, ?) ON CONFLICT (chat, name)"
                " DO UPDATE SET value = excluded.value WHERE state.value <> excluded.value",
                *(chat, name, value),
            ),
        )

    @locks_chat
    def unset(self, chat: str, name: str) -> bool:
        return self._changed(chat, self._sql.run("DELETE FROM state WHERE chat = ? AND name = ?", chat, name))

    def _changed(self, chat: str, rows: int) -> bool:
        # Every turn reads the shop's switches with no lock, so no turn may be under way as one changes.
        if rows and chat == SHOP:
            self._sql.lock_exclusive()
        return bool(rows)
