"""From Telegram to a turn: `poll` and `intake` fill the inbox, and `dispatch` acts on it."""
