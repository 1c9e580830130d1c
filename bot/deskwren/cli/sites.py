"""What the commands for articles do with a web address."""

import asyncio

from rich.progress import Progress

from deskwren.cli.common import STDERR
from deskwren.knowledge.site.loader import add_site
from deskwren_storage.repositories.knowledge.sites import Site
from deskwren_storage.store import Store


def crawl_with_progress(store: Store, address: str) -> list[str]:
    """Return the lines of the report."""
    with Progress(console=STDERR, transient=True, disable=not STDERR.is_terminal) as bar:
        task = bar.add_task("Reading the site", total=None)

        def show(pages: int) -> None:
            bar.update(task, description=f"Reading the site: {pages:,} pages")

        return list(asyncio.run(add_site(store, address, show)).lines())


def describe_site(site: Site) -> str:
    failure = f" The latest refresh failed: {site.failure}" if site.failure else ""
    return f"{site.address} is refreshed daily, and was last read on {site.read_on}.{failure}"
