"""The shop's articles and orders."""
