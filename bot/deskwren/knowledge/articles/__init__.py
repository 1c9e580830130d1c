"""The shop's articles: loading them, and finding the passages that bear on a question."""

from deskwren.knowledge.articles.loading import Report, add_articles, add_text, remove_articles
from deskwren.knowledge.articles.records import ArticleError, Passage
from deskwren.knowledge.articles.searching import relevant_passages, search

__all__ = [
    "ArticleError",
    "Passage",
    "Report",
    "add_articles",
    "add_text",
    "relevant_passages",
    "remove_articles",
    "search",
]
