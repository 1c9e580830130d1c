import asyncio

from deskwren.knowledge.products.product import Product, Variant
from deskwren.knowledge.search.writer import replace_sources
from deskwren.knowledge.site.loader import add_site, refresh_due, remove_addresses
from deskwren_storage.slices import Slices
from tests.harness import deskwren


def add(store, address):
    asyncio.run(add_site(store, address))


def refresh(store, clock, **later):
    clock.advance(**later)
    asyncio.run(refresh_due(store))


def version(store):
    with store.reading() as tx:
        return tx.articles.version()


def test_a_refresh_takes_changes_and_drops_what_is_gone_but_keeps_a_page_that_fails(
    site, store, clock, known
):
    add(store, site.url)
    site.page("/help/returns", "<h1>Returns</h1><p>Send it back within 60 days.</p>")
    site.serve("/help/", "Oops", status=500)
    del site.paths["/about"]
    refresh(store, clock, hours=23)
    assert "30 days" in known()["/help/returns"]
    refresh(store, clock, hours=1)
    assert "60 days" in known()["/help/returns"]
    assert set(known()) == {"/", "/help/", "/help/returns", "/help/delivery"}
    site.page("/help/", "<p>Pick a subject.</p>", ["returns"])
    refresh(store, clock, days=1)
    assert set(known()) == {"/", "/help/", "/help/returns"}


def test_one_of_two_workers_refreshes_and_unchanged_pages_are_not_written(site, store, clock):
    add(store, site.url)
    before = version(store)
    clock.advance(days=1)

    async def both():
        await asyncio.gather(refresh_due(store), refresh_due(store))

    asyncio.run(both())
    assert site.asked.count("/about") == 2
    assert version(store) == before


def test_a_site_that_is_down_or_closed_keeps_its_pages_and_the_list_says_why(site, store, clock, known):
    add(store, site.url)
    before = known()
    site.fail()
    refresh(store, clock, days=1)
    assert "status 503" in deskwren("articles", "list").stderr
    site.heal()
    site.page("/", "<p>We are back soon.</p>")
    refresh(store, clock, hours=1)
    assert "only one page" in deskwren("articles", "list").stderr
    assert known() == before


def test_a_removed_page_or_site_is_not_refreshed_back(site, store, clock, known):
    add(store, f"{site.url}/help/")
    assert deskwren("articles", "remove", f"{site.url}/help/returns/").stdout == "Removed 1 page.\n"
    refresh(store, clock, days=1)
    assert set(known()) == {"/help/", "/help/delivery"}
    add(store, f"{site.url}/help/returns")
    assert deskwren("articles", "remove", f"{site.url}/help").stdout == "Removed 2 pages.\n"
    refresh(store, clock, days=1)
    assert set(known()) == {"/help/returns"}


def test_a_site_removed_during_its_refresh_stays_removed(site, store, clock, known):
    add(store, site.url)
    site.page("/about", "<p>We have moved.</p>")
    clock.advance(days=1)

    async def remove_meanwhile():
        with site.hold("/about") as gate:
            refreshing = asyncio.create_task(refresh_due(store))
            await asyncio.to_thread(gate.wait_arrived)
            remove_addresses(store, [site.url])
        await refreshing

    asyncio.run(remove_meanwhile())
    assert known() == {}


def test_the_worker_makes_up_for_a_refresh_that_was_stopped(site, shop, store, clock, known):
    add(store, site.url)
    site.page("/about", "<p>We have moved.</p>")
    clock.advance(days=1)
    with site.hold("/help/returns") as gate:
        shop.open()
        gate.wait_arrived()
        clock.advance(hours=1)
        shop.restart()
        assert known()["/about"] == "We began in a shed."
    shop.wait_until(lambda: known()["/about"] == "We have moved.")


def test_prices_of_products_leave_the_pages_once_there_is_a_catalogue(site, store, clock, known):
    card = '<li class="product">Assam <span class="price">£9</span></li>'
    site.page("/", f'<p>Delivery is <b class="price">£4</b>.</p><ul>{card}</ul>', ["/products/assam"])
    site.page(
        "/products/assam", '<h1>Assam</h1><div class="price__sale">9.00</div><p>Malty. Only £9 a tin.</p>'
    )
    add(store, site.url)
    assert "£9" in known()["/products/assam"]
    assam = Product("assam", "Assam", [Variant(price="11.00")])
    replace_sources(Slices(store), {assam.source: [assam.as_article()]})
    refresh(store, clock, minutes=1)
    assert known() == {"/": "Delivery is £4.\n\n- Assam", "/products/assam": "Malty."}
