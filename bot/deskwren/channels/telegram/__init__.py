"""Telegram: `inbound` receives updates, `commands` handles them, and `outbound` sends the replies."""
