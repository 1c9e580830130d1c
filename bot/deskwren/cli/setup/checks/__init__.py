"""The checks that `doctor` runs together and `init` runs one by one. None of them fetches an update."""
