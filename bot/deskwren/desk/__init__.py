"""The staff's side: cases, promises and figures, with no Telegram types. Start at `handoff.Desk`."""
