import pytest

from tests.doubles.site import SiteDouble


@pytest.fixture
def site():
    with SiteDouble() as double:
        double.page("/", "<h1>Fern Tea</h1><p>Loose tea from small farms.</p>", ["/help/", "/about"])
        double.page("/about", "<h1>About</h1><p>We began in a shed.</p>")
        double.page("/help/", "<h1>Help</h1><p>Pick a subject.</p>", ["returns", "delivery", "/about"])
        double.page("/help/returns", "<h1>Returns</h1><p>Send it back within 30 days.</p>")
        double.page("/help/delivery", "<h1>Delivery</h1><p>Parcels take two days.</p>")
        yield double


@pytest.fixture
def known(store, site):
    """A function that gives the stored text of each of the site's pages, by path."""

    def read():
        pages = {}
        with store.reading() as tx:
            for passage in tx.articles.live_passages():
                if passage.source.startswith(site.url):
                    pages.setdefault(passage.source.removeprefix(site.url), []).append(passage.text)
        return {path: " ".join(texts) for path, texts in pages.items()}

    return read
