"""The answers that staff keep for reuse. They belong to the shop, and to no chat."""

from deskwren_storage.repositories.base import Repository


class SavedReplies(Repository):
    def save(self, name: str, text: str) -> None:
        self._sql.run(
            "INSERT INTO saved_replies (name, text) VALUES (?, ?)"
            " ON CONFLICT (name) DO UPDATE SET text = excluded.text",
            *(name, text),
        )

    def get(self, name: str) -> str | None:
        text: str | None = self._sql.value("SELECT text FROM saved_replies WHERE name = ?", name)
        return text

    def all(self) -> dict[str, str]:
        """Each text by its name, in the names' order."""
        return dict(sorted(self._sql.rows("SELECT name, text FROM saved_replies")))

    def delete(self, name: str) -> bool:
        return bool(self._sql.run("DELETE FROM saved_replies WHERE name = ?", name))
