"""Checks that need a model server or a package index, and so stay out of CI."""
