"""The shop's catalogue."""
