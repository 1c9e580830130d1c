from datetime import timedelta

from deskwren.config.settings import Settings
from deskwren.desk.stats import figures, report
from deskwren.knowledge.articles import add_text
from deskwren.telemetry.metrics import REGISTRY

PREFIX = "We ship green tea in sealed tins every day. " * 150


def test_a_second_customer_reads_the_shop_from_the_cache(store, model, last_reply, monkeypatch):
    def metric():
        labels = {"model": "reply-model", "kind": "read"}
        return REGISTRY.get_sample_value("deskwren_model_cache_tokens_total", labels) or 0

    monkeypatch.setenv("DESKWREN_PROMPT_TOKENS", "12000")
    with store.writing() as tx:
        add_text(tx, "tea.md", f"# Tea\n\n{PREFIX}")
    before = metric()
    last_reply("I'm Ana. Do you ship tea?")
    last_reply("¿Envían té?", chat="ben")
    with store.reading() as tx:
        found = figures(tx, timedelta(days=1), Settings())
    assert found.cached_tokens == found.cache_write_tokens == metric() - before > 1024
    assert f"cache: {found.cached_tokens:,}; written" in report(found, "en")
