"""Loading the catalogue."""

import csv
from pathlib import Path

from deskwren.knowledge.products.product import Availability, Product, Variant
from deskwren.knowledge.search.writer import replace_sources
from deskwren.parsing.html import html_to_text
from deskwren_storage.slices import Slices
from deskwren_storage.store import Store


def load_products(store: Store, path: Path) -> None:
    groups: dict[str, list[dict[str, str]]] = {}
    for row in csv.DictReader(path.open()):
        groups.setdefault(row["Handle"], []).append(row)
    found = {}
    for handle, rows in groups.items():
        first = rows[0]
        if first["Status"] != "active" or first["Published"].upper() != "TRUE":
            continue
        variants = [
            Variant(
                " / ".join(v for v in (r["Option1 Value"], r["Option2 Value"]) if v and v != "Default Title"),
                r["Variant Price"],
                r["Variant Compare At Price"],
                Availability.IN_STOCK
                if int(r["Variant Inventory Qty"] or 1) > 0
                else Availability.OUT_OF_STOCK,
                int(r["Variant Inventory Qty"] or 0),
                r["Variant SKU"],
            )
            for r in rows
            if r["Variant Price"]
        ]
        product = Product(
            handle, first["Title"], variants, html_to_text(first["Body (HTML)"]), first["Type"], first["Tags"]
        )
        found[product.source] = [product.as_article()]
    replace_sources(Slices(store), found)
