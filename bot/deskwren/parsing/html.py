"""The text of a piece of HTML, broken into lines as a browser would show it.

inscriptis is not used: it returns nothing for deeply nested markup and prints `#top` links. It also spells
lists and links differently, so a second import would not recognise the messages that are stored.
"""

import re
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

_UNSEEN = frozenset({"head", "script", "style", "template", "noscript", "svg", "-comment"})
_PARAGRAPHS = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "table", "hr"})
_LINES = frozenset(
    {"div", "li", "ul", "ol", "tr", "dt", "dd", "section", "article", "header", "footer", "address", "figure"}
)
_SPACES = re.compile(r"[ \t\r\n\f]+")
# Stand-ins for breaks that merge with their neighbours. The parser's own text is cleared of them.
_LINE, _PARAGRAPH = "\x1e", "\x1d"
_EDGE = re.compile("[\x1d\x1e][\x1d\x1e ]*")


def html_to_text(html: str) -> str:
    """A link's address follows its words in brackets, and a list's items start with a dash."""
    clean = html.replace(_LINE, " ").replace(_PARAGRAPH, " ").encode(errors="replace").decode()
    body = LexborHTMLParser(clean).body
    parts: list[str] = []
    # A stack, because a page may nest deeper than Python recurses.
    todo: list[LexborNode | str] = [body] if body else []
    preformatted = 0
    while todo:
        node = todo.pop()
        if isinstance(node, str):
            preformatted -= node == "</pre>"
            parts.append(_PARAGRAPH if node == "</pre>" else node)
        elif node.tag == "-text":
            text = node.text_content or ""
            parts.append(text if preformatted else _SPACES.sub(" ", text))
        elif node.tag not in _UNSEEN:
            before, after = _around(node)
            preformatted += node.tag == "pre"
            parts.append(before)
            todo.append("</pre>" if node.tag == "pre" else after)
            todo.extend(reversed(list(node.iter(include_text=True))))
    text = _EDGE.sub(
        lambda edge: "\n\n" if _PARAGRAPH in edge[0] else "\n", "".join(parts).replace("\xa0", " ")
    )
    lines = (_SPACES.sub(" ", line).strip() for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _around(node: LexborNode) -> tuple[str, str]:
    if node.tag == "br":
        # A line break in a cell would part the cell from the others of its row.
        return (" " if _is_in_row_of_cells(node) else "\n"), ""
    if node.tag == "li":
        return f"{_LINE}- ", _LINE
    if node.tag in ("td", "th"):
        return (" | " if node.prev and (node.prev.tag != "-text" or node.prev.prev) else ""), ""
    if node.tag == "a":
        address, words = node.attributes.get("href") or "", node.text().strip()
        if address.startswith(("http:", "https:", "mailto:", "tel:")) and words:
            address = address.removeprefix("mailto:").removeprefix("tel:")
            if address.rstrip("/").split("://")[-1] not in words:
                return "", f" ({address})"
    if node.parent and node.parent.tag in ("li", "td", "th") and node.tag in ("p", "div"):
        return "", " "
    edge = _PARAGRAPH if node.tag in _PARAGRAPHS else _LINE if node.tag in _LINES else ""
    return edge, edge


def _is_in_row_of_cells(node: LexborNode) -> bool:
    cell = node.parent
    return bool(cell and cell.tag in ("td", "th") and cell.parent and any(islice(cell.parent.iter(), 1, 2)))
