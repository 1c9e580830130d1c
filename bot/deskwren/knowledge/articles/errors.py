from deskwren.errors import DeskwrenError


class ArticleError(DeskwrenError):
    pass


class NoArticle(ArticleError):
    """A file with nothing to load. Within a folder or a zip it is skipped."""


class CustomerData(NoArticle):
    def __init__(self, source: str) -> None:
        super().__init__(
            f"{source} holds a table of orders or customers, and anyone may be shown an article: "
            "take the table out, or load orders with `deskwren orders load`."
        )
