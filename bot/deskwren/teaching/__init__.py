"""Answers that the owner teaches, and those that are drafted from what staff answered."""
