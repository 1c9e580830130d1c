"""A table of questions and answers, each row an article."""

import io
import re
from collections.abc import Iterator

from deskwren.html_text import html_to_text
from deskwren.knowledge.articles.records import Article, ArticleError, NoArticle, Section
from deskwren.tables import NoHeader, TableError, read_table
from deskwren.text import one_line

_COLUMNS = {
    "question": "question, questions, q, faq, faq question, question text, title, article title, subject, "
    "query, prompt, topic, 问题, 問題, 常见问题, 标准问题, 问, 标题, pregunta, pergunta, frage, вопрос",
    "answer": "answer, answers, a, faq answer, answer text, response, reply, body, body html, article body, "
    "content, text, description, 答案, 回答, 回复, 答, 内容, respuesta, resposta, antwort, réponse, ответ",
    "keywords": "keywords, tags, labels, 关键词, 相似问题",
    "category": "category, section, topic, 分类",
}
_TAG = re.compile(r"</(?:p|div|li|a|b|strong|span)>|<br ?/?>", re.IGNORECASE)


def read_questions(text: str, name: str) -> Iterator[Article | int]:
    """Each row's article, or its number if it lacks a question or an answer."""
    names = {column: headers.split(", ") for column, headers in _COLUMNS.items()}
    try:
        table = read_table(io.StringIO(text), names, lambda found: {"question", "answer"} <= set(found))
        for row in table.rows:
            question, answer = one_line(row["question"]), row["answer"]
            if _TAG.search(answer):
                answer = html_to_text(answer)
            if question and answer:
                yield Article(question, [Section((), answer)], f"{row['keywords']} {row['category']}")
            else:
                yield row.number
    except NoHeader as error:
        found = one_line(", ".join(error.headers))[:120]
        raise NoArticle(
            f"{name} has no question and answer columns (it has: {found}): "
            "put a row with the headers question and answer at the top."
        ) from None
    except TableError as error:
        raise ArticleError(f"{name}, {error}") from None
