from deskwren.errors import DeskwrenError


class ArticleError(DeskwrenError):
    pass


class NoArticle(ArticleError):
    """A file with nothing to load. Within a folder or a zip it is skipped."""


class CustomerData(NoArticle):
    HOLDS = "a table of orders or customers"
    REMEDY = "take the table out, or load orders with `deskwren orders load`"

    def __init__(self, source: str) -> None:
        super().__init__(f"{source} holds {self.HOLDS}, and anyone may be shown an article: {self.REMEDY}.")


class ChatExport(CustomerData):
    HOLDS = "a chat's messages"
    REMEDY = "load past chats with `deskwren import-transcript`"
