"""What is indexed, and what a search returns. A product is indexed as an article of its own kind."""

from dataclasses import dataclass

from deskwren_storage.repositories.knowledge.articles import ArticleKind, PassageKind


@dataclass(frozen=True, slots=True)
class ArticleSection:
    headings: tuple[str, ...]
    text: str
    kind: PassageKind = PassageKind.ARTICLE
    gist: str = ""
    """Searched in place of `text`, where that is mostly figures that change."""


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    sections: list[ArticleSection]
    keywords: str = ""
    """Words that help to find it and are never shown."""
    kind: ArticleKind = ArticleKind.ARTICLE


@dataclass(frozen=True, slots=True)
class Passage:
    source: str
    title: str
    """The article's title and the headings above the passage. Quote it with the text, which may answer it."""
    text: str
