from deskwren.errors import DeskwrenError


class ArticleError(DeskwrenError):
    pass


class NoArticle(ArticleError):
    """A file with nothing to load. Within a folder or a zip it is skipped."""
