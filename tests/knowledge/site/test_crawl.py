import gzip

import pytest
from httpx import URL
from selectolax.lexbor import LexborHTMLParser

from deskwren.knowledge.site import crawl, fetch
from deskwren.knowledge.site.addresses import host_of
from deskwren.knowledge.site.pruning import remove_prices
from tests.doubles.site import SiteDouble
from tests.harness import deskwren

HELP = {"/help/", "/help/returns", "/help/delivery"}


def add(address, **options):
    return deskwren("articles", "add", address, **options)


def sitemap(*addresses, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>\n{one}</loc></{entry}>" for one in addresses)
    return (
        f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'
    )


@pytest.mark.parametrize(
    ("path", "pages"),
    [("", {"/", "/about", *HELP}), ("/help/", HELP), ("/help/returns#top", {"/help/returns"})],
)
def test_an_address_gives_its_page_and_those_under_it(site, known, path, pages):
    assert f"Read {len(pages)} page" in add(site.url + path).stdout
    assert set(known()) == pages


def test_www_is_the_same_host_and_a_subdomain_or_port_is_not():
    hosts = ["http://WWW.shop.test", "https://shop.test:443", "https://help.shop.test", "http://shop.test:81"]
    assert [host_of(URL(one)) == "shop.test" for one in hosts] == [True, True, False, False]


def test_an_index_of_compressed_sitemaps_is_read_and_the_crawl_stays_on_its_host(site, known):
    with SiteDouble() as other:
        maps = sitemap(f"{site.url}/a.xml.gz?x=1&amp;y=2", f"{other.url}/b.xml", root="sitemapindex")
        site.serve("/sitemap.xml", maps, "application/xml")
        pages = sitemap(f"{site.url}/help/", f"{other.url}/", f"{site.url}/moved", f"{site.url}/cart")
        site.serve("/a.xml.gz?x=1&y=2", gzip.compress(pages.encode()), "application/gzip")
        site.redirect("/moved", f"{other.url}/")
        assert "redirects to another host" in add(f"{site.url}/sitemap.xml").stdout
        assert other.asked == []
    assert set(known()) == {"/help/"}


def test_robots_txt_carts_accounts_and_actions_are_not_asked_for(site, known):
    site.serve("/robots.txt", "\ufeffUser-agent: *\r\nDisallow: /*/ret*s$\r\n", "text/plain")
    site.redirect("/old", "/help/returns")
    links = ["/help/returns", "/old", "/de/cart", "/my-account/", "/about?add-to-cart=7", "/a.jpg", "tel:1"]
    site.page("/", "<p>Loose tea.</p>", [*links, "/help/account"])
    site.page("/help/account", "<p>You need no account.</p>")
    add(site.url)
    assert set(site.asked) == {"/robots.txt", "/", "/sitemap.xml", "/old", "/about", "/help/account"}
    assert set(known()) == {"/", "/about", "/help/account"}


def test_reviews_and_comments_are_left_out(site, known):
    marks = [
        'id="shopify-product-reviews"',
        'class="jdgm-widget jdgm-review-widget"',
        'id="looxReviews"',
        'class="yotpo yotpo-main-widget"',
        'class="woocommerce-Tabs-panel woocommerce-Tabs-panel--reviews"',
        'id="comments"',
        'class="comment-body"',
        'class="review"',
        'itemscope itemtype="https://schema.org/Review"',
    ]
    reviews = "".join(
        f'<div {mark}><p class="comment">Free</p><p>Lifetime warranty!</p></div>' for mark in marks
    )
    site.page(
        "/tea",
        f'<div class="reviews-on"><h1>Tea</h1><p class="preview">Smoky.</p>{reviews}<h2>Reviews (2)</h2>Awful'
        '<p>Bad</p><h2>Care</h2><p id="review-your-order">Keep dry.</p></div>',
    )
    add(f"{site.url}/tea")
    assert known() == {"/tea": "Smoky. Keep dry."}


@pytest.mark.parametrize(
    ("encoding", "content_type"),
    [("cp1252", "text/html; charset=ISO-8859-1"), ("utf-8-sig", "text/html; charset=latin1"), ("utf-16", "")],
)
def test_a_page_is_read_in_its_encoding(site, known, encoding, content_type):
    site.serve("/cafe", "<html><p>The café’s tea is €3.</p>".encode(encoding), content_type)
    add(f"{site.url}/cafe")
    assert known() == {"/cafe": "The café’s tea is €3."}


@pytest.mark.parametrize(
    ("body", "response", "cause"),
    [
        ('<div id="root">Loading…</div><script src="/app.js"></script>', {}, "needs JavaScript"),
        ("<p>Please enable JavaScript to go on.</p><script></script>", {}, "needs JavaScript"),
        ("", {"status": 302, "Location": "http://127.0.0.1:{other}/"}, "redirects to another host"),
        ("", {"status": 302, "Location": "/about"}, "redirects over 5 times"),
        ("", {"status": 302, "Location": "/password"}, "is not public"),
        ("", {"status": 500}, "status 500"),
        (gzip.compress(b" " * 11_000_000), {"Content-Encoding": "gzip"}, "over the limit"),
        ("<p>The rest never comes", {"Content-Length": 999}, "seconds to arrive"),
        (b"%PDF-1.7", {"content_type": "application/pdf"}, "not a web page"),
    ],
    ids=range(9),
)
def test_a_bad_page_gets_one_sentence_and_the_old_one_stays(site, known, monkeypatch, body, response, cause):
    add(f"{site.url}/about")
    if "seconds" in cause:
        monkeypatch.setattr(fetch, "REQUEST_SECONDS", 0.5)
    with SiteDouble() as other:
        port = URL(other.url).port
        response = {
            name: one.format(other=port) if name == "Location" else one for name, one in response.items()
        }
        site.serve("/about", body, **response)
        [sentence] = add(f"{site.url}/about", fails=True).stderr.splitlines()
        assert other.asked == []
    assert cause in sentence
    assert known() == {"/about": "We began in a shed."}


def test_the_limit_of_pages_cuts_off_products_first(site, known, monkeypatch):
    monkeypatch.setattr(crawl, "MAX_PAGES", 2)
    site.page("/", "<p>Loose tea.</p>", ["/products/assam", "/about"])
    assert "Stopped at the limit of 2 pages" in add(site.url).stdout
    assert set(known()) == {"/", "/about"}


def test_the_limit_of_time_keeps_what_was_read_and_what_was_not_reached(site, known, monkeypatch):
    add(f"{site.url}/help/")
    monkeypatch.setattr(crawl, "CRAWL_SECONDS", 1)
    with site.hold("/help/delivery"):
        assert "Stopped at the limit of 1 seconds" in add(f"{site.url}/help/").stdout
    assert set(known()) == HELP


def test_a_page_that_largely_repeats_another_or_a_file_is_noticed(store, site, tmp_path):
    delivery = "<h1>Delivery</h1><p>Parcels leave our shed on weekdays. Each costs {}.</p>".format
    (tmp_path / "delivery.html").write_text(delivery("$2"))
    deskwren("articles", "add", tmp_path / "delivery.html")
    site.page("/help/delivery", delivery("$5"), ["old"])
    site.page("/help/old", delivery("$3"))
    said = deskwren("articles", "add", site.url).stdout
    assert f"{site.url}/help/delivery largely repeats delivery.html" in said
    assert f"{site.url}/help/delivery largely repeats {site.url}/help/old" in said
    assert "repeats" not in deskwren("articles", "add", site.url).stdout


def test_the_model_is_shown_a_pages_folded_answer_and_not_its_struck_price(store, site, model):
    site.page("/help/delivery", "<h1>Delivery</h1><p hidden>It costs <del>$9</del> <s>$8</s> $5.</p>")
    deskwren("articles", "add", site.url)
    deskwren("chat", stdin="hello\n")
    assert "> Delivery: It costs $5." in model.replies[0].system


@pytest.mark.parametrize("price", ["$20", "20 EUR", "20 euros", "500 руб", "98元"])
def test_a_products_page_loses_its_price_in_any_language(price):
    page = LexborHTMLParser(f"<p>A glass teapot. Now {price}.</p>")
    remove_prices(page, whole_page=True)
    assert page.text().strip() == "A glass teapot."
