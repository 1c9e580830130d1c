"""Removing from a page what must not be taken for the shop's word: reviews, comments and second prices."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborHTMLParser, LexborNode

from deskwren.language.cues import pattern, words

_MARKED_REVIEWS = (
    "[itemprop~=review], [itemprop~=reviews], [itemprop~=comment], [itemprop~=aggregateRating],"
    " [itemprop~=reviewBody], [itemtype$=Review], [itemtype$=Comment], [itemtype$=UserComments],"
    " [typeof$=Review], [typeof$=Comment], [data-oke-widget], [data-bv-show], #respond"
)
# Matched against each class and id, with its words parted by hyphens.
_REVIEW_NAME = re.compile(
    r"^(?!(has|no|with|tag|category)-)(.*-)?("
    r"(reviews|comments|testimonials?|commentlist|hreview|ratings?)(?!-(open|closed|enabled))(-.*)?"
    r"|(review|comment)(-(\d+|list|item|card|body|text|content|form|widget|author|section|wrapper|container"
    r"|block|slider|carousel|area|box)(-.*)?)?"
    r"|(jdgm|judgeme|yotpo|loox|stamped|okendo|spr|trustpilot|disqus|feefo|junip|ryviu|ruk|wpd)(-.*)?)$"
)
_CONTROL_NAME = re.compile(
    r"(.*-)?(cart-(drawer|notification|popup)|mini-?cart|shopping-cart|breadcrumbs?|skip-(link|to-content)"
    r"|cookie-(banner|notice|consent|bar))(-.*)?"
)
_PRICE_NAME = re.compile(r"(.*-)?(price|prices|money)(-.*)?")
_PRODUCT_MARKS = "meta[property='og:type'][content*=product], body.single-product, body.template-product"
_PRODUCT_CARDS = "[class*=product]:not(body, main), .card-wrapper, [itemtype$=Product]"
_CURRENCY = r"(?:[$£€¥₽₹￥]|\b(?:usd|eur|gbp|cad|aud|chf)\b)"
_AMOUNT = rf"{_CURRENCY}\s?\d|\d\s?(?:{_CURRENCY}|<details.currencies>)"
_SENTENCE_END = re.compile(r"(?<=[.!?]\s)|(?<=。)")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def remove_reviews_and_controls(page: LexborHTMLParser) -> None:
    _remove(page.css(_MARKED_REVIEWS))
    _remove(_named(page.css("[class], [id]"), _REVIEW_NAME, _CONTROL_NAME))
    _remove([node for heading in page.css("h2, h3, h4, summary") for node in _review_section(heading)])


def is_product_page(page: LexborHTMLParser) -> bool:
    if page.css_first(f"{_PRODUCT_MARKS}, [itemtype$=Product] h1"):
        return True
    data = (script.text() for script in page.css("script[type='application/ld+json']"))
    return any(re.search(r'"@type"\s*:\s*"Product(Group)?"', text) for text in data)


def remove_prices(page: LexborHTMLParser, *, whole_page: bool) -> None:
    """From the cards of products, or from the whole page. A table of delivery prices is no card."""
    areas = page.css("body" if whole_page else _PRODUCT_CARDS)
    _remove([node for area in areas for node in _named(area.css("[class], [id]"), _PRICE_NAME)])
    _remove(page.css("[itemtype$=Product] [itemprop=offers], [itemtype$=Product] [itemprop=price], .stock"))
    if whole_page and page.body:
        for node in list(page.body.traverse(include_text=True)):
            if _has_amount(text := node.text_content or ""):
                node.replace_with("".join(one for one in _SENTENCE_END.split(text) if not _has_amount(one)))


def _has_amount(text: str) -> bool:
    return bool(pattern(_AMOUNT).search(text.lower()))


def _named(nodes: Iterable[LexborNode], *patterns: re.Pattern[str]) -> list[LexborNode]:
    def names(node: LexborNode) -> list[str]:
        both = f"{node.attributes.get('class') or ''} {node.id or ''}"
        return [name[:100] for name in re.sub(r"[_-]+|(?<=[a-z])(?=[A-Z])", "-", both).lower().split()]

    return [node for node in nodes if any(one.fullmatch(name) for name in names(node) for one in patterns)]


def _review_section(heading: LexborNode) -> list[LexborNode]:
    """A heading such as "Reviews (3)", and what follows it up to the next of its rank."""
    if heading.text().lower().strip("0123456789():： \n\t\xa0") not in words("site.reviews"):
        return []
    ends = [tag for tag in _HEADINGS if heading.tag in _HEADINGS and tag <= heading.tag]
    section, node = [heading], heading.next
    while node is not None and node.tag not in ends:
        section.append(node)
        node = node.next
    return section


def _remove(nodes: Iterable[LexborNode]) -> None:
    """A wrapper of the whole page stays, whatever its class says."""
    for node in {node.mem_id: node for node in nodes}.values():
        if not (node.is_element_node and (node.tag in ("html", "body") or node.css_first("main, h1"))):
            node.decompose(recursive=False)
