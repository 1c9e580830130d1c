"""Products from the rows of Shopify's export, WooCommerce's export or a plain table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from urllib.parse import quote

from deskwren.knowledge.products import columns as cells
from deskwren.knowledge.products.product import Availability, Product, Variant
from deskwren.parsing.dates import AmbiguousDate, DateReader, NotADate
from deskwren.parsing.tables import Row, Table, TableError

MAX_ROWS = 100_000
_WOOCOMMERCE_TYPES = {"simple", "variable", "variation", "grouped", "external"}
_VISIBILITIES = {"visible", "catalog", "search", "hidden", ""}


@dataclass(slots=True)
class Catalogue:
    """What some tables hold."""

    today: date
    shop_url: str = ""
    products: dict[str, Product] = field(default_factory=dict)
    unpublished: set[str] = field(default_factory=set)
    """The keys of the products that customers may not see."""
    left_out: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """Row numbers, by the reason."""

    def add(self, product: Product) -> None:
        earlier = self.products.get(product.key)
        variants = dict.fromkeys([*(earlier.variants if earlier else ()), *product.variants])
        self.products[product.key] = replace(earlier or product, variants=list(variants))

    def withhold(self, key: str, row: Row) -> None:
        self.unpublished.add(key)
        self.left_out["draft, private, hidden or archived"].append(row.number)


def read_products(table: Table, catalogue: Catalogue) -> str:
    """Add the table's products, and say what kind of table it is and which header was taken for what."""
    rows = []
    for row in table.rows:
        rows.append(row)
        if len(rows) > MAX_ROWS:
            raise TableError(f"it has over {MAX_ROWS:,} rows: load it in parts.")
    if "handle" in table.columns and table.headers[table.columns["name"]].lower() == "title":
        kind, read = "Shopify's export", _read_shopify
    elif any(row["type"].partition(",")[0].lower() in _WOOCOMMERCE_TYPES for row in rows) and (
        table.columns.keys() & {"parent", "regular price"}
    ):
        kind, read = "WooCommerce's export", _read_woocommerce
        table = _with_state_columns(table, rows)
        rows = [replace(row, columns=table.columns) for row in rows]
    else:
        kind, read = "a plain table", _read_plain
    read(table, rows, catalogue)
    return f"{kind}. Columns: {table.described_columns()}"


def _read_shopify(table: Table, rows: Sequence[Row], catalogue: Catalogue) -> None:
    by_handle: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_handle[cells.line(row, "handle").lower()].append(row)
    for handle, group in by_handle.items():
        first = next((row for row in group if row["name"]), group[0])
        # A status that Shopify adds later is not assumed to be public.
        if any(cells.is_unpublished(row) or row["status"].lower() not in ("", "active") for row in group):
            catalogue.withhold(handle, first)
        elif not (handle and first["name"]):
            catalogue.left_out["no name or handle"] += (row.number for row in group)
        else:
            # The other rows only add an image.
            variants = [
                _shopify_variant(row, catalogue) for row in group if row["price"] or cells.options(row)
            ]
            link = catalogue.shop_url and f"{catalogue.shop_url}/products/{quote(handle)}"
            catalogue.add(_product(handle, first, variants, cells.description(first["description"]), link))


def _shopify_variant(row: Row, catalogue: Catalogue) -> Variant:
    variant = _variant(row, catalogue.today)
    if variant.name == "Default Title":
        variant = replace(variant, name="")
    if "tracker" in row.columns and not row["tracker"]:
        return replace(variant, availability=Availability.IN_STOCK, stock=None)
    return variant


def _with_state_columns(table: Table, rows: Sequence[Row]) -> Table:
    """WooCommerce translates its headers but not its values, so a draft is known under any header."""
    columns = dict(table.columns)
    for index in sorted(set(range(len(table.headers))) - set(columns.values())):
        values = {row.cells[index].strip("' ") for row in rows}
        if values <= _VISIBILITIES and values != {""}:
            columns.setdefault("visibility", index)
        elif index == columns["name"] + 1 and any(cells.means(value, "no") for value in values):
            columns.setdefault("published", index)
    return replace(table, columns=columns)


def _read_woocommerce(table: Table, rows: Sequence[Row], catalogue: Catalogue) -> None:
    parents = [row for row in rows if "variation" not in row["type"].lower()]
    named = {
        name: row for row in parents for name in (f"id:{cells.store_id(row)}", cells.line(row, "sku")) if name
    }
    variations: dict[int, list[Row]] = defaultdict(list)
    for row in (row for row in rows if "variation" in row["type"].lower()):
        if parent := named.get(cells.line(row, "parent")):
            variations[parent.number].append(row)
        else:
            catalogue.left_out["a variation whose product is not in the file"].append(row.number)
    for row in parents:
        key, name = cells.store_id(row) or _key(row["sku"] or row["name"]), cells.line(row, "name")
        own = variations[row.number]
        shown = [one for one in own if not cells.is_unpublished(one)]
        if cells.is_unpublished(row) or (own and not shown):
            catalogue.withhold(key, row)
            continue
        if not name:
            catalogue.left_out["no name"].append(row.number)
            continue
        catalogue.left_out["a variation that is switched off"] += (
            one.number for one in own if cells.is_unpublished(one)
        )
        variants = [_variation(one, name, catalogue.today) for one in shown]
        texts = [_with_line_breaks(row[column]) for column in ("short description", "description")]
        link = catalogue.shop_url and row["id"] and f"{catalogue.shop_url}/?p={quote(key)}"
        variants = variants or [_variant(row, catalogue.today)]
        catalogue.add(_product(key, row, variants, cells.description(*texts), link))


def _variation(row: Row, product_name: str, today: date) -> Variant:
    variant = _variant(row, today)
    name = variant.name or cells.line(row, "name").removeprefix(product_name).strip(" -–")
    return replace(variant, name=name.replace("\\,", ","))


def _with_line_breaks(text: str) -> str:
    return re.sub(r"\\(\\?)n", lambda found: "\\n" if found[1] else "\n", text)


def _read_plain(table: Table, rows: Sequence[Row], catalogue: Catalogue) -> None:
    """Rows with the same name are variants, and so is a row below that gives only its option."""
    currency = cells.currency_in_header(table)
    by_name: dict[str, list[Row]] = defaultdict(list)
    key = ""
    for row in rows:
        key = _key(cells.line(row, "name")) or (key if cells.options(row) else "")
        if not key or cells.means(row["name"], "total"):
            catalogue.left_out["no product's name"].append(row.number)
        else:
            by_name[key].append(row)
    for key, group in by_name.items():
        variants, shown, withheld = [], [], False
        for row in group:
            # A row without a name shares the state of the named row above it.
            withheld = cells.is_unpublished(row) or (withheld and not row["name"])
            variant = Variant() if withheld else _variant(row, catalogue.today, row["currency"] or currency)
            if withheld:
                catalogue.withhold(key, row)
            elif variant.price or variant.availability:
                variants.append(variant)
                shown.append(row)
            else:
                catalogue.left_out["no price or stock"].append(row.number)
        if len(set(variants)) > 1:
            variants = [replace(one, name=one.name or one.sku) for one in variants]
        if variants:
            first = next((row for row in shown if row["name"]), group[0])
            text = cells.description(first["short description"], first["description"])
            catalogue.add(_product(key, first, variants, text))


def _key(name: str) -> str:
    return "-".join(name.casefold().split())


def _product(key: str, row: Row, variants: Sequence[Variant], description: str, link: str = "") -> Product:
    kind = "" if row["type"].partition(",")[0].lower() in _WOOCOMMERCE_TYPES else cells.line(row, "type")
    tags = f"{cells.line(row, 'tags')} {cells.line(row, 'brand')}".strip()
    category = kind or cells.line(row, "category")
    return Product(
        key, cells.line(row, "name"), variants, description, category, tags, cells.link(row) or link
    )


def _variant(row: Row, today: date, currency: str = "") -> Variant:
    usual, before, sale = (
        cells.price(row, one, currency) for one in ("price", "regular price", "sale price")
    )
    price, ends = usual or before, None
    if sale and (cells.is_lower(sale, price) or not price) and cells.is_lower("0", sale):
        starts, ends = _day(row, "sale starts"), _day(row, "sale ends")
        if (starts or today) <= today <= (ends or today):
            price, before = sale, before or usual
    on_sale = cells.is_lower(price, before)
    stock = cells.count(row["stock"])
    state = (
        cells.availability(row["availability"])
        or cells.availability(row["stock"])
        or (Availability.UNKNOWN if cells.means(row["status"], "yes") else cells.availability(row["status"]))
    )
    none_left = stock is not None and stock <= 0
    if none_left and (cells.means(row["backorders"], "yes") or cells.means(row["backorders"], "backorder")):
        state = Availability.BACKORDER
    return Variant(
        *(cells.options(row), price, before if on_sale else "", state, None if none_left else stock),
        sku=cells.line(row, "sku"),
        sale_ends=ends if on_sale else None,
    )


def _day(row: Row, column: str) -> date | None:
    try:
        return DateReader().read(row[column]).date() if row[column] else None
    except (AmbiguousDate, NotADate):
        raise TableError(
            f"{row[column][:40]} is not a clear date: write it like 2025-02-03.", row.number
        ) from None
