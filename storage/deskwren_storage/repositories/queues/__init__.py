"""Waiting work, and who may do it when."""
