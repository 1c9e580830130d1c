"""Choosing the store's client from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.knowledge.stores.client import StoreClient
from deskwren.knowledge.stores.shopify.client import ShopifyClient
from deskwren.knowledge.stores.woocommerce import WooCommerce


@asynccontextmanager
async def open_store_client(settings: Settings) -> AsyncIterator[StoreClient | None]:
    """None if no store is set. A client's constructor raises `SettingsError` for a missing key."""
    client = _client(settings)
    try:
        yield client
    finally:
        if client:
            await client.close()


def _client(settings: Settings) -> StoreClient | None:
    if settings.shopify_url and settings.woocommerce_url:
        raise SettingsError("DESKWREN_SHOPIFY_URL and DESKWREN_WOOCOMMERCE_URL are both set: keep one.")
    if settings.shopify_url:
        return ShopifyClient(settings)
    if settings.woocommerce_url:
        return WooCommerce(settings)
    return None
