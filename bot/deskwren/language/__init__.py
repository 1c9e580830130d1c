"""Language detection, cue words and search terms, all driven by the locale files."""
