"""Backing up and copying a whole database."""
