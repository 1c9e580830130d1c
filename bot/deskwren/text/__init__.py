"""Cleaning, normalizing and splitting text, in any language."""
