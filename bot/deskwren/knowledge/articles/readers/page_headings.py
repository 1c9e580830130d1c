"""The headings of a web page, with the questions of its accordions, without their icons and anchors."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deskwren.knowledge.articles.readers.outline import LOWEST_LEVEL, Heading
from deskwren.text.sanitize import one_line

_HEADINGS = "h1, h2, h3, h4, h5, h6, [role=heading]"
_TOGGLES = (
    "summary, button.accordion, button.collapsible, .accordion-button, .accordion-title, .accordion__title,"
    " .accordion-header, .accordion-trigger, .accordion-toggle, .elementor-tab-title, .faq-question"
)
# These are headings only if they ask something: a button may as well say "Menu".
_MAYBE_QUESTIONS = (
    "dt, button, label, [role=button], [role=tab], [aria-expanded], [aria-controls], [data-toggle],"
    " [data-bs-toggle], [class*=question]"
)
_NEVER_TEXT = "svg, script, style, template, .material-icons, [class*=material-symbols]"
_DECORATIONS = (
    "[aria-hidden=true], [hidden], [class*=icon], .sr-only, .visually-hidden, .screen-reader-text, button,"
    " .headerlink, a[class*=anchor], a[class*=permalink], .hash-link, .mw-editsection"
)
_QUESTION_MARKS = ("?", "？", "؟", "\u037e")
_LONGEST_TOGGLE = 200
_MOST_NODES = 100
_DEEPEST_LEVEL = 9
_GLYPHS = "+\\-−–›»>#¶§×⌄\u2190-\u21ff\u25a0-\u25ff\u2795-\u27bf\u2b05-\u2b07\U0001f517\ufe0f"
_EDGE_GLYPHS = re.compile(f"^(?:[{_GLYPHS}]+ )+|(?:(?<=[?？])|(?= ))[{_GLYPHS} ]{{1,12}}$")


def page_headings(page: LexborHTMLParser) -> list[tuple[LexborNode, Heading]]:
    """No node lies within another, so each can be replaced. Decorations are removed from the page."""
    for node in reversed(page.css(f"{_HEADINGS}, {_TOGGLES}, {_MAYBE_QUESTIONS}")):
        if _is_small(node):
            _remove_decorations(node)
    found: dict[int, tuple[LexborNode, Heading]] = {}
    around_found: set[int] = set()
    for selector in (_HEADINGS, _TOGGLES, _MAYBE_QUESTIONS):
        for node in page.css(selector):
            if selector != _HEADINGS and node.tag != "summary" and not _is_one_line(node):
                continue
            above = list(_ancestors(node))
            ids = {one.mem_id for one in above}
            if node.mem_id in found or node.mem_id in around_found or not found.keys().isdisjoint(ids):
                continue
            text = _words(node)
            if selector != _MAYBE_QUESTIONS or text.endswith(_QUESTION_MARKS):
                found[node.mem_id] = node, Heading(_level(node, above), text)
                around_found |= ids
    return list(found.values())


def _is_small(node: LexborNode) -> bool:
    return next(islice(node.traverse(), _MOST_NODES, None), None) is None


def _is_one_line(node: LexborNode) -> bool:
    """Tells a toggle from a wrapper of the same class that holds the answer too."""
    if not _is_small(node):
        return False
    blocks = [
        one for one in _within(node, "p, div, li") if not _within(one, "p, div, li") and _letters(one.text())
    ]
    return len(blocks) < 2 and len(_words(node)) <= _LONGEST_TOGGLE


def _remove_decorations(heading: LexborNode) -> None:
    """Remove an element only if it holds no question and the heading has other words."""
    for node in _within(heading, _NEVER_TEXT):
        node.decompose(recursive=False)
    for node in _within(heading, _DECORATIONS):
        own = node.text()
        if not _words(node).endswith(_QUESTION_MARKS) and _letters(heading.text()) > _letters(own):
            node.decompose(recursive=False)
    for node in _within(heading, "*"):
        if re.fullmatch(f"[{_GLYPHS}\\s]+", node.text()):
            node.replace_with(" ")


def _within(node: LexborNode, selector: str) -> list[LexborNode]:
    """Innermost first, so that no node is touched after the one that holds it has gone."""
    distinct = {one.mem_id: one for one in node.css(selector) if one.mem_id != node.mem_id}
    return list(reversed(distinct.values()))


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _words(node: LexborNode) -> str:
    parts = (
        (one.text_content or "") if one.tag == "-text" else " " * (one.tag in ("br", "div", "p"))
        for one in node.traverse(include_text=True)
    )
    # Icon fonts use private characters, and empty anchors a zero-width space.
    shown = (one for one in "".join(parts) if unicodedata.category(one) != "Co" and one != "\u200b")
    return _EDGE_GLYPHS.sub("", one_line("".join(shown)))


def _level(node: LexborNode, above: list[LexborNode]) -> int:
    """A heading in an accordion's answer ranks below the accordion's question, whatever its tag."""
    tags = [one.tag for one in (node, *above)]
    if (depth := tags.count("details") - tags.count("summary")) > 0:
        return min(LOWEST_LEVEL + depth, _DEEPEST_LEVEL)
    level = re.fullmatch(r"h?([1-6])", node.attributes.get("aria-level") or node.tag or "")
    return int(level[1]) if level else LOWEST_LEVEL


def _ancestors(node: LexborNode) -> Iterator[LexborNode]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent
