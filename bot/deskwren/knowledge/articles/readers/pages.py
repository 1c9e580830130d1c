"""A web page as an article, without its menus, footer and struck text."""

import re

from selectolax.lexbor import LexborHTMLParser

from deskwren.knowledge.articles.readers.outline import Heading, outlined
from deskwren.knowledge.articles.readers.page_headings import page_headings
from deskwren.knowledge.search.records import Article
from deskwren.parsing.html import html_to_text

_MENUS = "nav, select, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=dialog]"
_PAGE_MARGINS = "body > aside, body > footer, body > div > footer"
# An old price or rule. Hidden parts stay, since a page of questions hides each answer until a click.
_STRUCK = "del, s, strike"
# A private-use character carries each heading's level through the conversion to text.
_MARK = "\uf8f0"
_MARKED = re.compile(rf"(?:- )?{_MARK}(\d)(.*)")


def read_page(html: str, source: str) -> Article:
    page = LexborHTMLParser(html.replace(_MARK, ""))
    name = page.css_first("head > title")
    keywords = [meta.attributes.get("content") or "" for meta in page.css("meta[name=keywords]")]
    banners = [header for header in page.css("body > header") if not header.css_first("h1")]
    # Innermost first, so that no node is touched after the one that holds it has gone.
    for selector in (_MENUS, _PAGE_MARGINS, _STRUCK):
        for node in reversed(page.css(selector)):
            node.decompose(recursive=False)
    for node in banners:
        node.decompose(recursive=False)
    for node, (level, words) in page_headings(page):
        node.replace_with(f"{_MARK}[{level}{words}{_MARK}]")
    for steps in page.css("ol"):
        for number, step in enumerate((node for node in steps.iter() if node.tag == "li"), 1):
            if step.child and not step.text().lstrip().startswith(f"{_MARK}["):
                step.child.insert_before(f"{_MARK}#{number}. ")
    content = page.css_first("main, [role=main]") or page.body
    marked = (content.html or "") if content else ""
    text = html_to_text(marked.replace(f"{_MARK}[", f"<h6>{_MARK}").replace(f"{_MARK}]", "</h6>"))
    lines = [
        Heading(int(heading[1]), heading[2]) if (heading := _MARKED.match(line)) else line.replace(_MARK, "")
        for line in re.sub(rf"(?:- )?{_MARK}#", "", text).split("\n")
    ]
    has_own_title = sum(isinstance(line, Heading) and line.level == 1 for line in lines) == 1
    return outlined(lines, source, name.text() if name and not has_own_title else "", " ".join(keywords))
