"""What the shop knows: its articles and its orders."""
