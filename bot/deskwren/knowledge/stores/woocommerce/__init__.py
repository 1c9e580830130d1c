"""WooCommerce's REST API, version 3."""

from deskwren.knowledge.stores.woocommerce.client import WooCommerce

__all__ = ["WooCommerce"]
