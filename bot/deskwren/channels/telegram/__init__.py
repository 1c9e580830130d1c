"""Telegram: `poll` fills the inbox, `handler` acts on it, and `send` empties the outbox."""
