"""A product and its variations, from what WooCommerce sends."""

from collections.abc import Sequence

from deskwren.knowledge.products.columns import description
from deskwren.knowledge.products.product import Availability, Product, Variant
from deskwren.knowledge.stores.woocommerce.fields import Json, amount, gmt, money, name, records, text

VARIATION_FIELDS = (
    "id,status,sku,price,regular_price,date_on_sale_to,manage_stock,stock_quantity,stock_status,attributes"
)
PRODUCT_FIELDS = (
    f"{VARIATION_FIELDS},name,permalink,catalog_visibility,post_password,description,short_description,"
    "categories,tags,brands,variations,date_modified_gmt"
)
_AVAILABILITY = {
    "instock": Availability.IN_STOCK,
    "outofstock": Availability.OUT_OF_STOCK,
    "onbackorder": Availability.BACKORDER,
}


def is_public(product: Json) -> bool:
    return (
        product.get("status") == "publish"
        and product.get("catalog_visibility") != "hidden"
        and not product.get("post_password")
    )


def read_product(product: Json, variations: Sequence[Json], currency: str) -> Product | None:
    """None if all its variations are switched off. The key is the id, as in the store's CSV export."""
    offered = [one for one in variations if one.get("status") in ("publish", None)]
    if (variations and not offered) or not name(product.get("name")):
        return None
    variants = [_variant(one, _options(one), currency) for one in offered]
    return Product(
        key=text(product["id"]),
        name=name(product.get("name")),
        variants=variants or [_variant(product, "", currency)],
        description=description(text(product.get("short_description")), text(product.get("description"))),
        category=_names(product.get("categories")),
        tags=f"{_names(product.get('tags'))} {_names(product.get('brands'))}".strip(),
        link=text(product.get("permalink")),
    )


def _names(terms: object) -> str:
    return ", ".join(name(one.get("name")) for one in records(terms) if one.get("slug") != "uncategorized")


def _options(variation: Json) -> str:
    return " / ".join(filter(None, (name(one.get("option")) for one in records(variation.get("attributes")))))


def _variant(item: Json, options: str, currency: str) -> Variant:
    price, regular = item.get("price"), item.get("regular_price")
    on_sale = bool(text(price)) and amount(price) < amount(regular)
    # The day on which a sale ends is meant in the shop's zone, so this one date is not read in GMT.
    ends = gmt(item.get("date_on_sale_to")) if on_sale else None
    # With "parent", the quantity is shared by all the variations.
    stock = int(amount(item.get("stock_quantity"))) if item.get("manage_stock") is True else 0
    return Variant(
        name=options,
        price=money(price, currency),
        regular_price=money(regular, currency) if on_sale else "",
        availability=_AVAILABILITY.get(text(item.get("stock_status")), Availability.UNKNOWN),
        stock=stock if stock > 0 else None,
        sku=text(item.get("sku")),
        sale_ends=ends.date() if ends else None,
    )
