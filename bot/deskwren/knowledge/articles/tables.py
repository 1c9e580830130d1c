"""A CSV file or a workbook among the articles: its questions are articles, and its products a catalogue."""

import io
from dataclasses import dataclass, field
from datetime import date

from deskwren.knowledge.articles.customer_data import table_has_customers
from deskwren.knowledge.articles.discover import MAX_FILE_BYTES, File, clean
from deskwren.knowledge.articles.errors import CustomerData, NoArticle
from deskwren.knowledge.articles.readers.questions import read_questions
from deskwren.knowledge.products.loader import ProductFile, is_product_export, read_product_file
from deskwren.knowledge.products.readers import Catalogue
from deskwren.knowledge.search.records import Article
from deskwren.parsing.files import UnreadableFile
from deskwren.parsing.workbooks import WORKBOOK_SUFFIXES, Sheet, read_sheets

TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)


@dataclass(slots=True)
class TableFile:
    encoding: str
    """Empty for a workbook."""
    articles: list[Article] = field(default_factory=list)
    products: ProductFile | None = None
    columns: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)


def read_table_file(file: File, encoding: str | None, today: date) -> TableFile:
    sheets, encoding = _sheets(file, encoding)
    read = TableFile(encoding)
    private = [sheet for sheet in sheets if table_has_customers(sheet.text)]
    if private and private == sheets:
        raise CustomerData(file.source)
    if of_products := [sheet for sheet in sheets if sheet not in private and is_product_export(sheet.text)]:
        read.products = read_product_file(file.source, of_products, Catalogue(today), encoding)
    unusable = []
    for sheet in (sheet for sheet in sheets if sheet not in of_products):
        name = f"{file.source}, sheet {sheet.name}" if len(sheets) > 1 else file.source
        try:
            if sheet in private:
                raise CustomerData(name)
            table = read_questions(sheet.text, name)
        except NoArticle as reason:
            unusable.append(str(reason))
            continue
        read.skipped += (f"{name}, row {row} lacks a question or an answer." for row in table.incomplete_rows)
        read.columns[name] = table.columns
        read.articles += table.articles
    read.articles = list({(row.title, *row.sections): row for row in read.articles}.values())
    if not (read.articles or read.products):
        empty = f"{file.source} has no row with both a question and an answer: fill in both columns."
        raise NoArticle(next(iter(unusable), empty))
    read.skipped += unusable
    return read


def _sheets(file: File, encoding: str | None) -> tuple[list[Sheet], str]:
    if not file.source.lower().endswith(WORKBOOK_SUFFIXES):
        text, encoding = file.read(encoding)
        if not text.strip():
            raise NoArticle(f"{file.source} is empty: write the article in it.")
        return [Sheet("", text)], encoding
    if len(data := file.data()) > MAX_FILE_BYTES:
        raise NoArticle(f"{file.source} is over the limit of {MAX_FILE_BYTES:,} bytes: split it.")
    try:
        return [Sheet(clean(sheet.name), clean(sheet.text)) for sheet in read_sheets(io.BytesIO(data))], ""
    except UnreadableFile as error:
        raise NoArticle(f"{file.source}: {error}") from None
