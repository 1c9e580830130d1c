"""A product of the catalogue, and the passages as which it is indexed and shown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from deskwren.knowledge.products.names import names_of
from deskwren.knowledge.search.index import PASSAGE_TOKENS
from deskwren.knowledge.search.records import Article, ArticleSection
from deskwren.llm.tokens import estimate
from deskwren_storage.repositories.knowledge.articles import ArticleKind, PassageKind


class Availability(StrEnum):
    IN_STOCK = "in stock"
    OUT_OF_STOCK = "out of stock"
    BACKORDER = "on backorder"
    UNKNOWN = ""


@dataclass(frozen=True, slots=True)
class Variant:
    name: str = ""
    """Its options, such as `100 g / Black`. Empty for a product that has none."""
    price: str = ""
    regular_price: str = ""
    """Set only while `price` is a sale price."""
    availability: Availability = Availability.UNKNOWN
    stock: int | None = None
    sku: str = ""
    sale_ends: date | None = None
    """The sale's last day. It is shown, because the catalogue may not be loaded again by then."""

    def describe(self) -> str:
        price = self.price and f"price {self.price}"
        if price and self.regular_price:
            until = f" until {self.sale_ends}" if self.sale_ends else ""
            price = f"sale {price}{until} (regular price {self.regular_price})"
        counted = self.stock and self.availability is Availability.IN_STOCK
        stock = f"{self.stock} {self.availability}" if counted else self.availability
        return ", ".join(filter(None, [self.name, price, stock]))


def source_of(key: str) -> str:
    return f"product:{key}"


@dataclass(frozen=True, slots=True)
class Product:
    key: str
    """Its handle, id or name. A later load replaces the product that has the same key."""
    name: str
    variants: Sequence[Variant]
    description: str = ""
    category: str = ""
    tags: str = ""
    link: str = ""

    @property
    def source(self) -> str:
        return source_of(self.key)

    @property
    def names(self) -> frozenset[str]:
        return names_of(self.key, self.name, (variant.sku for variant in self.variants))

    def as_article(self) -> Article:
        sections = [self._prices(some) for some in self._in_passages()]
        if self.description:
            sections.append(ArticleSection((), self.description, PassageKind.DESCRIPTION))
        skus = " ".join(variant.sku for variant in self.variants)
        return Article(self.name, sections, f"{self.category} {self.tags} {skus}", ArticleKind.PRODUCT)

    def _prices(self, variants: Sequence[Variant]) -> ArticleSection:
        line = "; ".join(filter(None, [*(variant.describe() for variant in variants), self.link]))
        gist = ", ".join(filter(None, [self.name, self.category, *(variant.name for variant in variants)]))
        return ArticleSection((), line or "no price listed", PassageKind.PRICES, gist)

    def _in_passages(self) -> Iterator[list[Variant]]:
        """The variants in groups that each fit one passage."""
        group: list[Variant] = []
        room = free = PASSAGE_TOKENS - estimate(self.link)
        for variant in self.variants:
            tokens = estimate(f"{variant.describe()}; ")
            if group and tokens > free:
                yield group
                group, free = [], room
            group.append(variant)
            free -= tokens
        yield group
