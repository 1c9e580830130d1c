"""Adding and removing articles. Everything is read first, so a load is stored whole or not at all."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path, PurePosixPath

from deskwren.knowledge.articles.customer_data import (
    article_has_customers,
    is_chat_export,
    table_has_customers,
)
from deskwren.knowledge.articles.discover import File, clean, files_at, source_name
from deskwren.knowledge.articles.errors import ArticleError, ChatExport, CustomerData, NoArticle
from deskwren.knowledge.articles.readers.markdown import read_markdown
from deskwren.knowledge.articles.readers.pages import read_page
from deskwren.knowledge.articles.repeats import find_repeats, repeat_warnings
from deskwren.knowledge.articles.tables import TABLE_SUFFIXES, read_table_file
from deskwren.knowledge.products.loader import ProductFile, store_product_file
from deskwren.knowledge.search.index import indexed
from deskwren.knowledge.search.records import Article
from deskwren.knowledge.search.writer import erase_unused, replace_sources
from deskwren.parsing.documents import DOCUMENT_SUFFIXES, UnreadableDocument, read_document
from deskwren.parsing.files import at_home, checked_encoding
from deskwren.parsing.workbooks import WORKBOOK_SUFFIXES
from deskwren.text.plurals import counted
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store, Transaction

MAX_LOAD_BYTES = 20_000_000
MAX_ARTICLE_BYTES = 500_000
_MOST_SKIPS_SHOWN = 10
_MOST_SOURCES_SHOWN = 5
_TEXTS = ("", ".md", ".markdown", ".mdx", ".txt", ".text")
_PAGES = (".html", ".htm", ".xhtml")
_DOCUMENTS = (*DOCUMENT_SUFFIXES, *WORKBOOK_SUFFIXES)
_PAGE_START = re.compile(r"\s*<(!doctype html|html)", re.IGNORECASE)


@dataclass(slots=True)
class ArticlesReport:
    articles: int = 0
    files: int = 0
    replaced: int = 0
    skipped: list[str] = field(default_factory=list)
    encodings: dict[str, str] = field(default_factory=dict)
    """By source."""
    columns: dict[str, str] = field(default_factory=dict)
    """For each table, which header was taken for what."""
    taken: list[str] = field(default_factory=list)
    """The sources that were found in a folder or a zip."""
    documents_left: list[str] = field(default_factory=list)
    """The PDF, Word and Excel files of a folder or a zip that were not asked for."""
    notes: list[str] = field(default_factory=list)
    product_files: list[ProductFile] = field(default_factory=list)
    catalogue_lines: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        replacing = f", in place of {counted(self.replaced, 'earlier article')}" if self.replaced else ""
        lines = [f"Added {counted(self.articles, 'article')} from {counted(self.files, 'file')}{replacing}."]
        if self.product_files and not (self.articles or self.replaced):
            lines = []
        lines += self.catalogue_lines
        lines += [f"Took {source}" for source in self.taken]
        lines += self.notes
        if self.documents_left:
            lines.append(f"Skipped: {self.why_documents_were_left()}")
        lines += [f"Skipped: {reason}" for reason in self.skipped[:_MOST_SKIPS_SHOWN]]
        if more := self.skipped[_MOST_SKIPS_SHOWN:]:
            lines.append(f"Skipped {len(more):,} more.")
        lines += self._encoding_lines()
        return lines + [f"Columns of {source}: {columns}." for source, columns in self.columns.items()]

    def why_documents_were_left(self) -> str:
        return (
            f"{_some_of(self.documents_left)}: a folder's or zip's PDF, Word and Excel files "
            "are taken only with --documents, since they may be private."
        )

    def _encoding_lines(self) -> Iterator[str]:
        by_encoding: dict[str, list[str]] = {}
        for source, encoding in self.encodings.items():
            by_encoding.setdefault(encoding, []).append(source)
        for encoding, sources in by_encoding.items():
            yield f"Read as {encoding}: {_some_of(sources)}."


def add_articles(
    store: Store,
    paths: Iterable[Path | str],
    *,
    encoding: str | None = None,
    slices: Slices | None = None,
    documents: bool = False,
) -> ArticlesReport:
    """Load files, folders and zips. A source that is there already is replaced.

    PDF, Word and Excel files within a folder or a zip are taken only with `documents`.
    """
    report, encoding = ArticlesReport(), encoding and checked_encoding(encoding)
    found: dict[str, list[Article]] = {}
    modified: dict[str, float] = {}
    size, slices = 0, slices or Slices(store)
    for path in (at_home(Path(one)) for one in paths):
        usable = False
        for file in files_at(path):
            slices.raise_if_stopped()
            if _suffix(file) in _DOCUMENTS and not (file.named or documents):
                report.documents_left.append(file.source)
                continue
            try:
                articles = _read(file, encoding, report, store.clock().date())
            except NoArticle as reason:
                if file.named:
                    raise
                # Only the first few are shown, and a refusal must be among them.
                report.skipped.insert(
                    0 if isinstance(reason, CustomerData) else len(report.skipped), str(reason)
                )
                continue
            if found.setdefault(file.source, articles) != articles:
                raise ArticleError(f"Two different files are called {file.source}: rename one of them.")
            if not (file.named or file.source in modified):
                report.taken.append(file.source)
            usable, modified[file.source] = True, file.modified
            size += sum(map(_bytes, articles))
            if size > MAX_LOAD_BYTES:
                raise ArticleError(f"That is over {MAX_LOAD_BYTES:,} bytes of text: add it in smaller parts.")
        if not usable:
            cause = report.skipped[-1] if report.skipped else "add Markdown, text, HTML or CSV files to it."
            if report.documents_left:
                cause = report.why_documents_were_left()
            raise ArticleError(f"{path.name or path} holds no article: {cause}")
    superseded = _drop_older_versions(slices, found, modified, report)
    report.replaced = replace_sources(slices, dict.fromkeys(superseded, ()) | found)
    report.files, report.articles = sum(map(bool, found.values())), sum(map(len, found.values()))
    # Where two files list one product, the price in the file that was saved later stands.
    for products in sorted(report.product_files, key=lambda one: (modified[one.name], len(one.name))):
        report.catalogue_lines.append(f"{products.name} lists products, so they went to the catalogue.")
        report.catalogue_lines += store_product_file(store, products, slices=slices).lines()
    return report


def add_text(tx: Transaction, source: str, markdown: str) -> None:
    article = indexed(read_markdown(clean(markdown), source))
    tx.articles.retire(source)
    tx.articles.publish([tx.articles.stage(source, article)])
    for unused in tx.articles.unused():
        tx.articles.erase(unused)


def remove_articles(store: Store, sources: Sequence[str]) -> str:
    """Remove all of the sources, or none if one is unknown. Return a sentence that says so."""
    removed = 0
    with store.writing() as tx:
        for source in dict.fromkeys(map(source_name, sources)):
            if not (count := tx.articles.retire(source)):
                raise ArticleError(
                    f"No article is from {source}: `deskwren articles list` shows the sources."
                )
            removed += count
    erase_unused(Slices(store))
    return f"Removed {counted(removed, 'article')}."


def _drop_older_versions(
    slices: Slices, found: dict[str, list[Article]], modified: dict[str, float], report: ArticlesReport
) -> list[str]:
    """Take them out of `found`, and return their sources."""
    with slices.reading() as tx:
        stored = tx.articles.live_passages()
    repeats = find_repeats(found, modified, stored)
    for older, newer in repeats.superseded.items():
        found.pop(older, None)
        report.encodings.pop(older, None)
        report.columns.pop(older, None)
        report.notes.append(f"{newer} largely repeats {older}, and replaces it as the newer version.")
    report.taken = [source for source in report.taken if source in found]
    report.notes += repeat_warnings(repeats.alike)
    return list(repeats.superseded)


def _suffix(file: File) -> str:
    return PurePosixPath(file.source).suffix.lower()


def _read(file: File, encoding: str | None, report: ArticlesReport, today: date) -> list[Article]:
    source, kind = file.source, _suffix(file)
    if kind not in (*_TEXTS, *_PAGES, *TABLE_SUFFIXES, *DOCUMENT_SUFFIXES) or not (kind or file.named):
        raise NoArticle(
            f"{source} is not Markdown, text, HTML, CSV, PDF, .docx or .xlsx: save it as one of those."
        )
    if kind in TABLE_SUFFIXES:
        table = read_table_file(file, encoding, today)
        report.skipped += table.skipped
        report.columns |= table.columns
        report.product_files += filter(None, [table.products])
        articles, encoding = table.articles, table.encoding
        if not articles:
            return []
    elif kind in DOCUMENT_SUFFIXES:
        articles, encoding = [_read_document(file, report)], None
    else:
        text, encoding = file.read(encoding)
        if not text.strip():
            raise NoArticle(f"{source} is empty: write the article in it.")
        if table_has_customers(text):
            raise CustomerData(source)
        if is_chat_export(text):
            raise ChatExport(source)
        articles = [(read_page if kind in _PAGES or _PAGE_START.match(text) else read_markdown)(text, source)]
    if not any(article.sections for article in articles):
        raise NoArticle(f"{source} has no text below its heading: write the answers in it.")
    if max(map(_bytes, articles)) > MAX_ARTICLE_BYTES:
        raise ArticleError(f"{source} has an article of over {MAX_ARTICLE_BYTES:,} bytes of text: split it.")
    if any(map(article_has_customers, articles)):
        raise CustomerData(source)
    if encoding:
        report.encodings[source] = encoding
    return articles


def _read_document(file: File, report: ArticlesReport) -> Article:
    try:
        document = read_document(file.within_limit(file.data()), _suffix(file))
    except UnreadableDocument as cause:
        raise NoArticle(f"{file.source} {cause}") from None
    if pages := [str(page) for page in document.unread_pages]:
        report.skipped.append(f"{file.source}, page {_some_of(pages)}: scanned, with no text to read.")
    return read_page(clean(document.html), file.source)


def _some_of(names: Sequence[str]) -> str:
    more = len(names) - _MOST_SOURCES_SHOWN
    return ", ".join(names[:_MOST_SOURCES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _bytes(article: Article) -> int:
    return len(article.title.encode()) + sum(len(section.text.encode()) for section in article.sections)
