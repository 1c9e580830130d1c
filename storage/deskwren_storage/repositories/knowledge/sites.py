"""The sites that are crawled every day, and which articles are their pages."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from deskwren_storage.repositories.base import Repository

REFRESH_SECONDS = 24 * 3600
REMOVED = ""
"""The digest of a page that the owner has removed."""


class Site(NamedTuple):
    address: str
    read_on: str
    failure: str


class Sites(Repository):
    def listed(self) -> list[Site]:
        return sorted(map(Site._make, self._sql.rows("SELECT address, read_on, failure FROM sites")))

    def has_catalogue(self) -> bool:
        return bool(self._sql.row("SELECT 1 FROM articles WHERE kind = 'product' AND state = 'live' LIMIT 1"))

    def save(self, address: str, read_on: str, *, had_catalogue: bool) -> None:
        """Record a crawl that succeeded."""
        self._sql.run(
            "INSERT INTO sites (address, due_at, read_on, failure, had_catalogue) VALUES (?, ?, ?, '', ?)"
            " ON CONFLICT (address) DO UPDATE SET due_at = excluded.due_at, read_on = excluded.read_on,"
            " failure = '', had_catalogue = excluded.had_catalogue",
            *(address, self._in(REFRESH_SECONDS), read_on, int(had_catalogue)),
        )

    def claim(self, address: str, retry_seconds: float) -> bool:
        """True for one caller if the site is due. Unless it is saved, it is due again after `retry_seconds`.

        A site is also due when a catalogue has come or gone, and when the clock has gone far back.
        """
        catalogue = int(self.has_catalogue())
        return bool(
            self._sql.run(
                "UPDATE sites SET due_at = ?, had_catalogue = ?"
                " WHERE address = ? AND (due_at <= ? OR due_at > ? OR had_catalogue <> ?)",
                *(self._in(retry_seconds), catalogue),
                *(address, self._now, self._in(2 * REFRESH_SECONDS), catalogue),
            )
        )

    def record_failure(self, address: str, cause: str) -> None:
        self._sql.run("UPDATE sites SET failure = ? WHERE address = ?", cause, address)

    def delete(self, address: str) -> list[str]:
        """Return the sources of the pages that no other site has."""
        unshared = self.delete_pages(address, self.pages(address))
        self._sql.run("DELETE FROM sites WHERE address = ?", address)
        return unshared

    def pages(self, address: str) -> dict[str, str]:
        """Each page's digest, by source."""
        return dict(self._sql.rows("SELECT source, digest FROM site_pages WHERE site = ?", address))

    def digests(self) -> dict[str, str]:
        """Like `pages`, for all sites."""
        return dict(self._sql.rows("SELECT source, digest FROM site_pages"))

    def save_pages(self, address: str, digests: Mapping[str, str]) -> None:
        self._sql.run_many(
            "INSERT INTO site_pages (site, source, digest) VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
            ((address, source, digest) for source, digest in digests.items()),
        )
        self.set_digests(digests)

    def set_digests(self, digests: Mapping[str, str]) -> None:
        """In every site that has the page."""
        self._sql.run_many(
            "UPDATE site_pages SET digest = ? WHERE source = ? AND digest <> ?",
            ((digest, source, digest) for source, digest in digests.items()),
        )

    def delete_pages(self, address: str, sources: Iterable[str]) -> list[str]:
        """Return those of the sources that no other site has."""
        rows = [(address, source) for source in sources]
        self._sql.run_many("DELETE FROM site_pages WHERE site = ? AND source = ?", rows)
        left = self.digests()
        return [source for _, source in rows if source not in left]
