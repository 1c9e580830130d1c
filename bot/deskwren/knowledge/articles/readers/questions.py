"""A table of questions and answers, each row an article."""

import io
import re
from dataclasses import dataclass, field

from deskwren.knowledge.articles.errors import ArticleError, NoArticle
from deskwren.knowledge.search.records import Article, ArticleSection
from deskwren.parsing.html import html_to_text
from deskwren.parsing.tables import NoHeader, TableError, read_table, usual_headers
from deskwren.text.sanitize import one_line

_TAG = re.compile(r"</(?:p|div|li|a|b|strong|span)>|<br ?/?>", re.IGNORECASE)


@dataclass(slots=True)
class QuestionTable:
    columns: str
    """Which header was taken for what."""
    articles: list[Article] = field(default_factory=list)
    incomplete_rows: list[int] = field(default_factory=list)
    """The numbers of the rows that lack a question or an answer."""


def read_questions(text: str, name: str) -> QuestionTable:
    try:
        headers = usual_headers("question_columns")
        table = read_table(io.StringIO(text), headers, lambda found: {"question", "answer"} <= set(found))
        read = QuestionTable(table.described_columns())
        for row in table.rows:
            question, answer = one_line(row["question"]), row["answer"]
            if _TAG.search(answer):
                answer = html_to_text(answer)
            if question and answer:
                keywords = f"{row['keywords']} {row['category']}"
                read.articles.append(Article(question, [ArticleSection((), answer)], keywords))
            else:
                read.incomplete_rows.append(row.number)
    except NoHeader as error:
        found = one_line(", ".join(error.headers))[:120]
        raise NoArticle(
            f"{name} has no question and answer columns (it has: {found}): "
            "put a row with the headers question and answer at the top."
        ) from None
    except TableError as error:
        raise ArticleError(f"{name}, {error}") from None
    return read
