"""Trying questions through real turns, with no side effects."""
