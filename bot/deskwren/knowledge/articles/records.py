from dataclasses import dataclass

from deskwren.errors import DeskwrenError


class ArticleError(DeskwrenError):
    pass


class NoArticle(ArticleError):
    """A file with nothing to load. Within a folder or a zip it is skipped."""


@dataclass(frozen=True, slots=True)
class Passage:
    source: str
    title: str
    """The article's title and the headings above the passage. Quote it with the text, which may answer it."""
    text: str


@dataclass(frozen=True, slots=True)
class ArticleSection:
    headings: tuple[str, ...]
    text: str


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    sections: list[ArticleSection]
    keywords: str = ""
    """Words that help to find it and are never shown."""
