"""Loading and removing the shop's articles."""

from deskwren.knowledge.articles.errors import ArticleError
from deskwren.knowledge.articles.loader import ArticlesReport, add_articles, add_text, remove_articles

__all__ = ["ArticleError", "ArticlesReport", "add_articles", "add_text", "remove_articles"]
