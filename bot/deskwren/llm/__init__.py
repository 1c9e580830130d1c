"""The model client, and token counting."""
