"""Stores' exports, plain tables and workbooks, and what a prompt is shown of them."""

from datetime import timedelta

import pytest

from deskwren.config.settings import Settings
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles import add_articles, add_text
from deskwren.knowledge.orders import load_orders
from deskwren.knowledge.products.loader import load_products
from deskwren.turn.grounding import unsourced
from tests.workbooks import Formatted, workbook

OLD_HEADERS = (
    "Handle,Title,Body (HTML),Published,Option1 Value,Variant Inventory Tracker,Variant Inventory Qty,"
    "Variant Inventory Policy,Variant Price,Variant Compare At Price,Image Src,Status\n"
)
NEW_HEADERS = (
    "URL handle,Title,Description,Published on online store,Option1 value,Inventory tracker,"
    "Inventory quantity,Continue selling when out of stock,Price,Compare-at price,Product image URL,Status\n"
)
SHOPIFY = """\
sencha,Sencha,<p>Green &amp; grassy.</p>,TRUE,50 g,shopify,3,deny,9.49,12.00,,active
sencha,,,,100 g,shopify,0,deny,16.45,16.45,,
sencha,,,,250 g,shopify,-2,continue,36.79,,,
sencha,,,,,,,,,,https://cdn.example/2.jpg,
card,Gift card,,TRUE,Default Title,,0,deny,25.00,,,active
a,Drafted,,TRUE,,,,,1.00,,,draft
b,Offline,,FALSE,,,,,1.00,,,active
c,Unlisted,,TRUE,,,,,1.00,,,unlisted
"""
WOOCOMMERCE = """\
12,variation,,"Mug - Sage",1,visible,,,,1,7,,"21,40",id:10,Sage
10.0,variable,MUG,Mug &amp; Lid,1,visible,One.\\nTwo.,,,1,,,,,"Sage, Rust, Ink"
13,"variation, virtual",,"Mug - Rust",1,visible,,{past},{soon},backorder,0,"9,85","27,60",MUG,Rust
14,variation,,"Mug - Ink",0,visible,,,,1,,,"30,00",MUG,Ink
15,simple,,Ended,1,search,,,{past},0,,5,"8,5",,
16,simple,,Coming,1,visible,,{soon},,1,,5,9,,
20,variable,,Drafted,'-1,visible,,,,1,,,,,Big
21,variation,,Drafted - Big,1,visible,,,,1,,,3,id:20,Big
22,simple,,Concealed,1,hidden,,,,1,,,3,,
24,simple,,Bracketed,(1),visible,,,,1,,,3,,
25,simple,,Typeset,−1,visible,,,,1,,,3,,
23,variation,,Orphan - Big,1,visible,,,,1,,,3,id:99,Big
"""
WOOCOMMERCE_HEADERS = [
    "ID,Type,SKU,Name,Published,Visibility in catalog,Description,Date sale price starts,"
    "Date sale price ends,In stock?,Stock,Sale price,Regular price,Parent,Attribute 1 value(s)\n",
    "ID,Typ,Artikelnummer,Name,Veröffentlicht,Sichtbarkeit im Katalog,Beschreibung,"
    '"Datum, an dem Angebotspreis beginnt","Datum, an dem Angebotspreis endet",Vorrätig?,Bestand,'
    "Angebotspreis,Regulärer Preis,Übergeordnetes Produkt,Attribut 1 Wert(e)\n",
    "ID,类型,SKU,名称,未知甲,未知乙,描述,促销开始日期,促销截止日期,有货？,库存,促销价格,常规售价,父级,未知丙\n",
]


@pytest.fixture
def saved(tmp_path):
    def save(content, name="products.csv"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def shown(store):
    with store.reading() as tx:
        return [f"{one.title}: {one.text}" for one in tx.articles.live_passages()]


@pytest.mark.parametrize("headers", [OLD_HEADERS, NEW_HEADERS], ids=["old", "new"])
def test_shopify(store, saved, headers):
    report = load_products(store, saved(headers + SHOPIFY))
    assert shown(store) == [
        "Gift card: price 25.00, in stock",
        "Sencha: 50 g, sale price 9.49 (regular price 12.00), 3 in stock; 100 g, price 16.45, out of stock; "
        "250 g, price 36.79, on backorder",
        "Sencha: Green & grassy.",
    ]
    assert "Left out 3: draft, private, hidden or archived (rows 7, 8, 9)." in report.lines()


@pytest.mark.parametrize("headers", WOOCOMMERCE_HEADERS, ids=["en", "de", "partly unknown"])
def test_woocommerce(store, saved, headers):
    past, soon = (store.clock().date() + timedelta(days) for days in (-5, 5))
    rows = WOOCOMMERCE.format(past=f"{past} 0:00:00", soon=f"{soon} 23:59:59")
    if "未知" in headers:
        rows = rows.replace('"Mug - ', '"Mug &amp; Lid - ')
    load_products(store, saved(headers + rows))
    assert shown(store) == [
        "Mug & Lid: Sage, price 21,40, 7 in stock; "
        f"Rust, sale price 9,85 until {soon} (regular price 27,60), on backorder",
        "Mug & Lid: One.\nTwo.",
        "Ended: price 8,50, out of stock",
        "Coming: price 9, in stock",
    ]


@pytest.mark.parametrize(
    ("table", "line", "reply"),
    [
        (
            'Product,Price,Qty\nMug,"$1,250.00","1,200"\nTotal,5,5',
            "Mug: price $1,250.00, 1200 in stock",
            "$1250",
        ),
        (
            "Name,Price,Stock\nMug,24,500",
            "Mug: price 24, 500 in stock",
            "It is $24.00, and 500 are in stock.",
        ),
        (
            "Liste\n\nArtikel;Preis in €;Bestand\nTasse;12,5;ausverkauft",
            "Tasse: price 12,50 €, out of stock",
            "12,50 €",
        ),
        ("Producto;Precio (EUR);Disponible\nTaza;7;sí", "Taza: price 7 EUR, in stock", "Cuesta 7 €."),
        (
            "Produit;Prix;Prix promo\nBol;12 €;9 €",
            "Bol: sale price 9 € (regular price 12 €)",
            "9 €, pas 12 €",
        ),
        (
            "Produto;Preço (R$);Estoque\nCaneca;1.234,50;2",
            "Caneca: price 1.234,50 R$, 2 in stock",
            "R$ 1.234,50",
        ),
        ("Товар;Цена, руб.;Наличие\nЧашка;1 200;под заказ", "Чашка: price 1 200 руб, on backorder", "1200 ₽"),
        ("商品名称,价格（元）,库存\n茶杯,88,5件", "茶杯: price 88 元, 5 in stock", "88元"),
        (
            "Name,Price,URL\nMug,5,https://a.example/m?v=1",
            "Mug: price 5; https://a.example/m?v=1",
            "https://a.example/m?v=1",
        ),
        ("Name,Size,Price\nMug,S,5\n,L,7", "Mug: S, price 5; L, price 7", "$5 or $7"),
        ("Name,Price\n<b>Mug</b>,２１．４０\nCup,NaN", "Mug: price 21.40", "$21.40"),
        ("Name,Handle,Price\nMug,oak,5", "Mug: price 5", "$5"),
        ("Name,Price,Status\nMug,5,active\nCup,6,Draft", "Mug: price 5", "$5"),
    ],
)
def test_a_plain_table_is_a_source_for_replies(store, saved, table, line, reply):
    load_products(store, saved(table), encoding="utf-8")
    assert shown(store) == [line]
    assert unsourced(f"{reply} Or $3.33.", [], quotable=[line]) == ["$3.33"]


def test_later_files_update_unpublish_and_replace(store, saved):
    load_products(store, saved(OLD_HEADERS + SHOPIFY))
    report = load_products(store, saved(OLD_HEADERS + "sencha,Sencha,,TRUE,,,,,9.49,,,archived"))
    assert (report.dropped, shown(store)) == (1, ["Gift card: price 25.00, in stock"])
    load_products(store, saved(OLD_HEADERS + "mug,Mug,,,,,,,5,,,"), replace=True, shop_url="tea.example/")
    assert shown(store) == ["Mug: price 5, in stock; https://tea.example/products/mug"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no name and price columns"),
        ("Name,Price\n", "no row has both"),
        ("Name,Price\nCup,4\nPot,#REF!", "row 3: #REF! is not a price"),
        ("Name,Email,Price\nAna Silva,ana@example.org,4", "orders or customers"),
        (workbook(Tea=[["Name", "Price"]])[:200], "damaged"),
    ],
    ids=["empty", "no rows", "error", "customers", "workbook"],
)
def test_a_bad_file_changes_nothing(store, saved, content, cause):
    load_products(store, saved("Name,Price\nMug,5"))
    with pytest.raises(DeskwrenError, match=cause):
        load_products(store, saved(content), replace=True)
    assert shown(store) == ["Mug: price 5"]


def test_an_export_among_articles_goes_to_the_catalogue_in_place_of_its_old_articles(store, saved):
    with store.writing() as tx:
        add_text(tx, "products.csv", "# Drafted\n\nNot for sale yet.")
    export = saved(OLD_HEADERS + SHOPIFY, "help/products.csv")
    assert "articles remove" in load_products(store, export).lines()[-1]
    assert (
        "products.csv lists products, so they went to the catalogue."
        in add_articles(store, [export.parent]).lines()
    )
    assert {line.partition(":")[0] for line in shown(store)} == {"Gift card", "Sencha"}


def test_each_sheet_of_a_workbook_goes_where_it_belongs(store, saved):
    data = workbook(
        Notes=[["Updated in May"]],
        Tea=[["Name", "Price"], ["Sencha", Formatted(9.5, '"$"0.00')]],
        Pots=[["Stock", "Product", "Price"], [2, "Teapot", 30]],
        FAQ=[["Question", "Answer"], ["Do you wrap?", "Yes."]],
    )
    report = add_articles(store, [saved(data, "shop.xlsx")])
    assert shown(store) == ["Sencha: price $9.50", "Teapot: price 30, 2 in stock", "Do you wrap?: Yes."]
    assert "sheet Notes has no question" in report.skipped[0]


def test_orders_load_from_every_sheet_that_has_them(store, saved):
    data = workbook(
        Notes=[["Exported in May"]],
        April=[["Order", "Phone", "Status"], [Formatted(1042, "000000"), 4915112345678, "shipped"]],
        May=[["Status", "Order", "Phone"], ["packed", 1043, None]],
    )
    report = load_orders(store, saved(data, "orders.xlsx"), Settings.load())
    assert (report.loaded, report.without_contact) == (2, ["1043"])
    assert "Read as a workbook (April, May; no orders in Notes)." in report.lines()[1]


def test_an_admin_sends_products_and_a_customer_is_told_a_price(shop, model):
    owner = shop.open(admins="900").customer(900)
    owner.writes(
        None, caption="/products", document=shop.telegram.file((OLD_HEADERS + SHOPIFY).encode(), "p.csv")
    )
    assert owner.waits_for(1)[0].startswith("Loaded 2 products with 4 variants from p.csv")
    shop.customer().says("how much is teh sencha")
    assert "100 g, price 16.45" in model.replies[-1].system
    assert "Drafted" not in model.replies[-1].system
