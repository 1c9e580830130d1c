"""The sources of answers. Each turns its part of `knowledge` into a section for one turn."""
