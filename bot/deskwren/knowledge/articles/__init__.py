"""The shop's articles: loading them, and finding the passages that are relevant to a question."""

from deskwren.knowledge.articles.loader import ArticlesReport, add_articles, add_text, remove_articles
from deskwren.knowledge.articles.records import ArticleError, Passage
from deskwren.knowledge.articles.retrieval import relevant_passages, search

__all__ = [
    "ArticleError",
    "ArticlesReport",
    "Passage",
    "add_articles",
    "add_text",
    "relevant_passages",
    "remove_articles",
    "search",
]
