"""The ways in which customers reach deskwren: Telegram and the terminal."""
