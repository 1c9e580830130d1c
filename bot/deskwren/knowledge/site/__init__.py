"""The shop's web site as articles: crawling it, and keeping its pages up to date."""
