"""Markdown and plain text as an article, without markup that a customer should not see."""

import html
import re
from collections.abc import Iterator

from deskwren.knowledge.articles.readers.outline import LOWEST_LEVEL, Heading, outlined
from deskwren.knowledge.search.records import Article
from deskwren.language.cues import pattern

_LONGEST_HEADING = 120
_FRONT_MATTER = re.compile(r"(---|\+\+\+)\n(\w[\w-]* ?[:=].{0,5000}?)\n\1$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(
    r"^(title|description|tags|keywords) ?[:=](.*(?:\n *- .*)*)", re.MULTILINE | re.IGNORECASE
)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_FENCE = re.compile(r"\s*(```|~~~)[^`]*$")
# A space may be missing after the hashes, but "#1042" is an order.
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[^\W\d]))(.*)")
_HTML_HEADING = re.compile(r"\s*(?:<details[^<>]*>\s*)?<(summary|h[1-6])\b[^<>]*>(.*?)</\1>(.*)")
_ANCHOR = re.compile(r"\{:? ?#[^{}]*\}|</?(?:a|h[1-6])\b[^<>]*>|\[\W?\]\(#[^()]*\)")
_UNDERLINE = re.compile(r" {0,3}(={3,}|-{3,})$")
_RULE = re.compile(r"[-=*_|: ]{3,}$")
_BOLD_LINE = re.compile(r"(\*\*|__)([^*_]+)\1:?$")
_ASKED = r"(?i)<articles.question_labels>\d*\s*[:：.]\s*(.+)"
_ANSWERED = r"(?i)^<articles.answer_labels>\d*\s*[:：]\s*"
_ITEM = re.compile(r"\s|[-*+|>•]")
_INLINE = (
    (re.compile(r"!\[[^\[\]]*\]\([^()]*\)"), ""),
    (re.compile(r"\[([^\[\]]+)\]\((?:mailto:|tel:)?\1\)"), r"\1"),
    (re.compile(r'\[([^\[\]]+)\]\((?:mailto:|tel:|(?=https?:))([^()\s]+)(?: "[^"]*")?\)'), r"\1 (\2)"),
    (re.compile(r"\[([^\[\]]+)\]\([./#][^()\s]*\)"), r"\1"),
    (re.compile(r"<(https?://[^<>\s]+|[\w.+-]+@[\w.-]+)>"), r"\1"),
    (re.compile(r"<br ?/?>"), "\n"),
    (re.compile(r"</?(?:b|i|u|em|strong|p|div|span|details|summary|img)\b[^<>]*>"), ""),
    (re.compile(r"\*\*([^*]+)\*\*"), r"\1"),
    (re.compile(r"(?<![\w*\\])\*(?=\w)([^*]+)(?<=\S)\*(?![\w*])"), r"\1"),
    (re.compile(r"`([^`]+)`"), r"\1"),
    (re.compile(r"\\([-*_.#$\[\]()!+])"), r"\1"),
)
_ENTITY = re.compile(r"&#?\w+;")


def read_markdown(text: str, source: str) -> Article:
    text = "\n".join(line.rstrip() for line in text.replace("\xa0", " ").splitlines()).strip()
    fields: dict[str, str] = {}
    if front := _FRONT_MATTER.match(text):
        fields = {name.lower(): value.strip(" \"'") for name, value in _FIELD.findall(front[2])}
        text = text[front.end() :].strip()
    title = fields.pop("title", "")
    lines = list(_lines(_COMMENT.sub("", text).strip().split("\n")))
    if not title and len(lines) > 1 and isinstance(first := lines[0], str) and _is_title(first, lines[1]):
        lines[0] = Heading(1, first)
    return outlined(lines, source, title, keywords=" ".join(fields.values()))


def _lines(lines: list[str]) -> Iterator[str | Heading]:
    fenced = asked = False
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if _FENCE.match(line):
            fenced = not fenced
        elif fenced:
            yield line
        elif _RULE.match(line):
            continue
        elif tagged := _HTML_HEADING.match(line):
            yield Heading(LOWEST_LEVEL if tagged[1] == "summary" else int(tagged[1][1]), _title(tagged[2]))
            yield _plain(tagged[3])
        elif heading := _heading(before, line, after):
            asked = True
            yield Heading(heading.level, _title(heading.text))
        else:
            yield pattern(_ANSWERED).sub("", _plain(line)) if asked else _plain(line)
            asked = asked and not line


def _heading(before: str, line: str, after: str) -> Heading | None:
    if marked := _HEADING.match(line):
        return Heading(len(marked[1]), marked[2].rstrip("# "))
    if not line or len(line) > _LONGEST_HEADING:
        return None
    if question := pattern(_ASKED).match(_plain(line)):
        return Heading(LOWEST_LEVEL, question[1])
    if before and not _HEADING.match(before):
        return None
    if bold := _BOLD_LINE.match(line):
        return Heading(LOWEST_LEVEL, bold[2])
    if _ITEM.match(line):
        return None
    if _UNDERLINE.match(after):
        return Heading(1 if "=" in after else 2, line)
    return Heading(LOWEST_LEVEL, line) if line.endswith(("?", "？")) else None


def _is_title(line: str, following: str | Heading) -> bool:
    """Whether a first line with no markup is the title. One with a figure is more likely a fact."""
    apart = not isinstance(following, str) or not following[:1].islower()
    return (
        apart and 0 < len(line) <= 60 and line[0].isalpha() and not re.search(r"[.,:;!。，：；！]$|\d", line)
    )


def _title(heading: str) -> str:
    return _plain(_ANCHOR.sub("", heading))


def _plain(line: str) -> str:
    for markup, replacement in _INLINE:
        line = markup.sub(replacement, line)
    # Only whole entities: "&copy=1" may be part of a link.
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), line)
