"""The steps between reading a file and storing its chats."""
