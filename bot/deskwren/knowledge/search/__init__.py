"""Indexing articles and products, and finding their passages by words and by meaning."""
