"""The SQL for each group of tables, the same on both engines."""
