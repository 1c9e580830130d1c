"""Loading the catalogue. A file is read first, so it is stored whole or not at all."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from pathlib import Path

from deskwren.errors import DeskwrenError
from deskwren.knowledge.products.columns import product_table
from deskwren.knowledge.products.readers import Catalogue, read_products
from deskwren.knowledge.products.saving import save_from_file
from deskwren.parsing.files import UnreadableFile
from deskwren.parsing.tables import NoHeader, TableError
from deskwren.parsing.workbooks import Sheet, read_as_sheets
from deskwren.text.plurals import counted, first_few
from deskwren.text.sanitize import one_line, printable, storable
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store

MAX_FILE_BYTES = 50_000_000


class ProductError(DeskwrenError):
    def __init__(self, place: str, cause: object) -> None:
        super().__init__(f"No product was loaded from {place}: {cause}")


@dataclass(frozen=True, slots=True)
class ProductFile:
    name: str
    catalogue: Catalogue
    notes: Sequence[str]
    """How each sheet was read."""

    def lines(self) -> list[str]:
        lines = list(self.notes)
        for reason, rows in self.catalogue.left_out.items():
            if rows:
                lines.append(
                    f"Left out {len(rows):,}: {reason} (row{'s' * (len(rows) > 1)} {first_few(rows)})."
                )
        return lines


@dataclass(frozen=True, slots=True)
class ProductsReport:
    file: ProductFile
    dropped: int
    overridden: Sequence[str]
    """The names of its products that the store has too."""
    in_shop: int
    also_articles: bool
    """Whether a file of this name is loaded as articles, where its drafts would still be shown."""

    def lines(self) -> list[str]:
        products, name = self.file.catalogue.products.values(), self.file.name
        variants = sum(len(product.variants) for product in products)
        lines = [
            f"Loaded {counted(len(products), 'product')} with {counted(variants, 'variant')} from {name}; "
            f"the catalogue now has {self.in_shop:,}.",
            *self.file.lines(),
        ]
        if self.dropped:
            lines.append(f"Dropped {counted(self.dropped, 'product')} that had been loaded before.")
        if self.overridden:
            lines.append(
                f"The store overrides {counted(len(self.overridden), 'product')} from this file: "
                f"{first_few(self.overridden)}. Make changes in the store, or if you have left it, "
                "run `deskwren products restore`."
            )
        if self.also_articles:
            lines.append(f'{name} is also loaded as articles: run `deskwren articles remove "{name}"`.')
        return lines


def load_products(
    store: Store,
    path: Path,
    *,
    replace: bool = False,
    forget_store: bool = False,
    encoding: str | None = None,
    shop_url: str = "",
    zone: tzinfo = UTC,
    slices: Slices | None = None,
) -> ProductsReport:
    """Add the file's products, and drop those that it shows as unpublished. `replace` drops all others.

    The store's products stay in force, unless `forget_store` is set.
    """
    if shop_url and "://" not in shop_url:
        shop_url = f"https://{shop_url}"
    catalogue = Catalogue(store.clock().astimezone(zone).date(), shop_url.rstrip("/"))
    try:
        sheets, encoding = read_as_sheets(path, encoding, MAX_FILE_BYTES)
    except UnreadableFile as error:
        raise ProductError(path.name, error) from None
    file = read_product_file(path.name, sheets, catalogue, encoding)
    return store_product_file(store, file, replace=replace, forget_store=forget_store, slices=slices)


def is_product_export(text: str) -> bool:
    """Whether CSV text lists products and their prices, and not orders, customers or questions."""
    try:
        return product_table(text).columns.keys().isdisjoint(("customer", "question"))
    except TableError:
        return False


def read_product_file(
    name: str, sheets: Sequence[Sheet], catalogue: Catalogue, encoding: str = ""
) -> ProductFile:
    notes, causes = [], []
    for sheet in sheets:
        try:
            table = product_table(unicodedata.normalize("NFC", printable(storable(sheet.text))))
            if "customer" in table.columns:
                causes.append("it lists orders or customers, which no other customer may see.")
            else:
                how = read_products(table, catalogue)
                notes.append(
                    f"Read {f'the sheet {sheet.name}' if sheet.name else f'in {encoding}'} as {how}."
                )
                continue
        except NoHeader as error:
            found = one_line(", ".join(error.headers))[:120] or "nothing"
            causes.append(
                f"it has no name and price columns (it has: {found}): put those headers at the top."
            )
        except TableError as error:
            raise ProductError(
                ", ".join(filter(None, [name, sheet.name, error.place])), error.cause
            ) from None
        notes.append(f"Skipped the sheet {sheet.name}, which is no table of products.")
    if len(causes) == len(sheets):
        raise ProductError(name, causes[0])
    if not (catalogue.products or catalogue.unpublished):
        raise ProductError(name, "no row has both a name and a price: fill in both columns.")
    return ProductFile(name, catalogue, notes)


def store_product_file(
    store: Store,
    file: ProductFile,
    *,
    replace: bool = False,
    forget_store: bool = False,
    slices: Slices | None = None,
) -> ProductsReport:
    products, unpublished = file.catalogue.products.values(), file.catalogue.unpublished
    saved = save_from_file(
        slices or Slices(store), products, unpublished, replace=replace, forget_store=forget_store
    )
    with store.reading() as tx:
        in_shop = len(tx.articles.listed(ArticleKind.PRODUCT))
        also_articles = any(one.source == file.name for one in tx.articles.listed())
    return ProductsReport(file, saved.dropped, saved.overridden, in_shop, also_articles)
