"""Finding and opening the files to import."""
