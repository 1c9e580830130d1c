"""An article's passages, with the weight of each term: BM25's, with titles counted several times."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import ceil

from deskwren.knowledge.search.records import Article
from deskwren.language.terms import Word, terms
from deskwren.llm.tokens import estimate
from deskwren.text.normalize import fold
from deskwren.text.splitting import head
from deskwren_storage.repositories.knowledge.articles import IndexedArticle, IndexedPassage, Weights

PASSAGE_TOKENS = 250
_PARAGRAPH_TOKENS = 30
"""A paragraph this long makes a passage by itself. One subject at a time is found more surely."""
_LONGEST_LEAD_TOKENS = 50
# Paragraphs, then list items with what is indented under them, then lines.
_BREAKS = (re.compile(r"(?<=\n\n)"), re.compile(r"(?<=\n)(?=[-*+•|\d])"), re.compile(r"(?<=\n)"))
_LIST_ITEM = re.compile(r"\s|[-*+•|] |\d+[.)] ")


def passages_of(text: str) -> list[str]:
    return [passage for stretch in _stretches(text) for passage in _evenly_cut(stretch)]


def _stretches(text: str) -> Iterator[str]:
    """The text, cut before each paragraph that stands alone."""
    stretch, size = list[str](), 0
    for paragraph in _BREAKS[0].split(text):
        own = estimate(paragraph)
        are_long = min(size, own) >= _PARAGRAPH_TOKENS
        if are_long and not (_introduces(stretch[-1].strip()) or _LIST_ITEM.match(paragraph)):
            yield "".join(stretch)
            stretch, size = [], 0
        stretch.append(paragraph)
        size += own
    yield "".join(stretch)


def _introduces(paragraph: str) -> bool:
    """Whether it is a list's lead, a question, or a heading that was typed as a plain line."""
    is_heading = paragraph[-1:].isalnum() and estimate(paragraph) < _PARAGRAPH_TOKENS
    return is_heading or paragraph.endswith(("?", "？")) or _leads_on(paragraph)


def _leads_on(text: str) -> bool:
    return text.rstrip().endswith((":", "："))


def _evenly_cut(text: str) -> list[str]:
    # Passages are of equal size, so that the last is not a fragment.
    total = estimate(text)
    even = total / ceil(total / PASSAGE_TOKENS)
    passages, size = [""], 0
    for lead, part in _parts(text):
        if size + estimate(part) > PASSAGE_TOKENS or (size >= even and not _leads_on(passages[-1])):
            passages.append(lead)
            size = estimate(lead)
        passages[-1] += part
        size += estimate(part)
    return [passage.strip() for passage in passages if passage.strip()]


def _parts(text: str) -> Iterator[tuple[str, str]]:
    """Pieces that fit a passage, each with a line to repeat above it: a table's header or a list's lead."""
    for paragraph in _BREAKS[0].split(text):
        first, _, rest = paragraph.partition("\n")
        leads = (" | " in first or _leads_on(first)) and estimate(first) <= _LONGEST_LEAD_TOKENS
        lead = f"{first}\n" if leads and rest and estimate(paragraph) > PASSAGE_TOKENS else ""
        for number, part in enumerate(_split(paragraph, PASSAGE_TOKENS - estimate(lead), 1)):
            yield lead if number else "", part


def _split(text: str, limit: int, level: int) -> Iterator[str]:
    if estimate(text) <= limit:
        yield text
    elif level < len(_BREAKS):
        for part in _BREAKS[level].split(text):
            yield from _split(part, limit, level + 1)
    else:
        start = 0
        while start < len(text):
            part = head(text[start : start + 5 * limit], limit, estimate)
            start += len(part)
            yield part


_TITLE_TOKENS = 40
_KEYWORD_TOKENS = 100
_TITLE_COUNTS = 5
_PAIR = Weights(passage=150, article=0, titled=False)
_OWN_HEADING = Weights(passage=2, article=0, titled=True)
_ARTICLE_TITLE = Weights(passage=1, article=0, titled=True)
_LONGEST_HEADING = 200
_NUMBERING = re.compile(r"^\W*\d{1,2}[.)]\s")
_SATURATION = 3.0
_LENGTH_MATTERS = 0.6
# Fixed lengths, in terms, stand in for the averages, so that no article's weights depend on the others.
_USUAL_PASSAGE, _USUAL_ARTICLE = 60, 150


def indexed(article: Article) -> IndexedArticle:
    title = _shortened(article.title)
    about = set(terms(f"{title}\n{head(article.keywords, _KEYWORD_TOKENS, estimate)}"))
    found: list[tuple[IndexedPassage, Counter[str], set[str]]] = []
    whole: Counter[str] = Counter()
    for section in article.sections:
        headings = [_shortened(heading) for heading in section.headings[-2:]]
        headed = set(terms("\n".join(headings)))
        whole.update(headed)
        exact = {heading_term(article.title): _ARTICLE_TITLE}
        exact[heading_term((article.title, *section.headings)[-1])] = _OWN_HEADING
        for text in passages_of(section.text):
            searched = section.gist or text
            counts = Counter(terms(searched))
            if not found:
                # An article's first line usually says what it is for.
                counts.update(set(terms(head(searched.partition("\n")[0], _TITLE_TOKENS, estimate))))
            whole.update(counts)
            name = " › ".join([title, *headings])
            phrases = dict.fromkeys(word_pairs(name) + word_pairs(searched), _PAIR) | exact
            found.append(
                (IndexedPassage(name, text, phrases, section.kind, section.gist), counts, about | headed)
            )
    of_article = _weights(whole, about, _USUAL_ARTICLE)
    passages = []
    for passage, counts, titled in found:
        of_passage = _weights(counts, titled, _USUAL_PASSAGE)
        weights = {term: Weights(one, of_article[term], term in titled) for term, one in of_passage.items()}
        passages.append(passage._replace(terms={**weights, **passage.terms}))
    return IndexedArticle(title, passages, article.kind)


def _weights(counts: Counter[str], titled: set[str], usual_length: int) -> dict[str, int]:
    """Each term's weight, in thousandths."""
    length = 1 - _LENGTH_MATTERS + _LENGTH_MATTERS * counts.total() / usual_length
    seen = {term: counts[term] / length + _TITLE_COUNTS * (term in titled) for term in {*counts, *titled}}
    return {term: round(1000 * times / (times + _SATURATION)) for term, times in seen.items()}


def word_pairs(text: str) -> list[str]:
    """A term for each two neighbouring words, in either order: "status of my refund" is "refund status"."""
    spaced = (term for term in terms(text) if not Word(term, ()).unspaced)
    return [" ".join(sorted(pair)) for pair in pairwise(spaced)]


def heading_term(text: str) -> str:
    """One term for a whole heading or question, whatever its case, spacing, punctuation and numbering."""
    return "=" + "".join(filter(str.isalnum, _NUMBERING.sub("", fold(text[:_LONGEST_HEADING]))))


def _shortened(title: str) -> str:
    return head(title[:1000], _TITLE_TOKENS, estimate).strip()
