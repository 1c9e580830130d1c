"""What is remembered of each chat."""
