"""From a document's lines and headings to an article."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from deskwren.knowledge.search.records import Article, ArticleSection
from deskwren.text.sanitize import one_line

LOWEST_LEVEL = 7
"""The level of a line that only looks like a heading."""


class Heading(NamedTuple):
    level: int
    text: str


def outlined(lines: Iterable[str | Heading], source: str, title: str = "", keywords: str = "") -> Article:
    """With no `title`, an opening heading that outranks the others gives it, or else the file's name."""
    parts: list[tuple[Heading, list[str]]] = [(Heading(0, ""), [])]
    for line in lines:
        if isinstance(line, str):
            parts[-1][1].append(line)
        elif line.text.strip():
            parts.append((Heading(line.level, one_line(line.text)), []))
    headings = [heading for heading, _ in parts[1:]]
    if not title and headings and all(other.level > headings[0].level for other in headings[1:]):
        title = headings[0].text
    title = one_line(title or re.sub(r"[-_]+", " ", PurePosixPath(source).stem))

    sections = []
    above: list[Heading] = []
    for number, (heading, body) in enumerate(parts, 1):
        above = [one for one in above if one.level < heading.level]
        text = re.sub(r"\n{3,}", "\n\n", "\n".join(body)).strip()
        # A heading with nothing under it is itself the message, as in "Free delivery all March".
        if not text and (number == len(parts) or parts[number][0].level <= heading.level):
            text = "" if heading.text == title else heading.text
        else:
            above.append(heading)
        if any(map(str.isalnum, text)):
            sections.append(
                ArticleSection(tuple(one.text for one in above if one.text not in ("", title)), text)
            )
    return Article(title, sections, keywords)
