"""Reading orders and products from the shop's Shopify or WooCommerce store. Nothing here writes to it."""
