"""Small switches and markers, of the whole shop or of one chat."""

from deskwren_storage.repositories.base import Repository, locks_chat

SHOP = ""
_SELECT = "SELECT name, value FROM state WHERE chat = ?"


class State(Repository):
    @locks_chat
    def get(self, chat: str, name: str) -> str | None:
        if chat == SHOP:
            # The shop has a marker for each ban, so it is read a name at a time.
            rows = self._sql.cached_rows("state", f"{_SELECT} AND name = ?", chat, name)
        else:
            rows = self._sql.cached_rows("state", _SELECT, chat)
        return next((value for found, value in rows if found == name), None)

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
        if self.get(chat, name) is None:
            return False
        return self._changed(chat, self._sql.run("DELETE FROM state WHERE chat = ? AND name = ?", chat, name))

    def _changed(self, chat: str, rows: int) -> bool:
        # Every turn reads the shop's switches with no lock, so no turn may be under way as one changes.
        if rows and chat == SHOP:
            self._sql.lock_exclusive()
        return bool(rows)
