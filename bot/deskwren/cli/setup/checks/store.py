"""Whether the keys of the shop's Shopify or WooCommerce store open what the sync needs."""

import asyncio
from collections.abc import Iterator

from deskwren.cli.setup.checks import Finding, Verdict
from deskwren.cli.setup.checks.settings import LoadedSettings
from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.knowledge.stores.client import Check
from deskwren.knowledge.stores.connect import open_store_client
from deskwren.knowledge.stores.retry import after_throttling

PREFIXES = ("DESKWREN_SHOPIFY_", "DESKWREN_WOOCOMMERCE_")


def check_store(loaded: LoadedSettings) -> Iterator[Finding]:
    if bad := loaded.first_invalid(*PREFIXES):
        yield Finding(Verdict.SKIPPED, "store", f"Mend {bad} first.")
    elif loaded.settings.store_url:
        for ok, text in asyncio.run(_self_test(loaded.settings)):
            yield Finding(Verdict.OK if ok else Verdict.FAILED, "store", text)
    else:
        for prefix in PREFIXES:
            if any(name.startswith(prefix) for name in loaded.names):
                yield Finding(Verdict.WARNING, "store", f"The store's keys are unused: set {prefix}URL.")


async def _self_test(settings: Settings) -> list[Check]:
    try:
        async with open_store_client(settings) as client:
            return await after_throttling(client.self_test) if client else []
    except DeskwrenError as error:
        return [Check(False, str(error))]
