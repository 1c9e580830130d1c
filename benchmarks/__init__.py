"""Measurements that anyone can repeat: `python -m benchmarks.NAME` prints a Markdown table."""
