import base64
import threading
from pathlib import Path

import pytest
import tiktoken

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.llm import tokens
from deskwren.llm.tokens import TokenCounter, estimate, load_counter

BYTES = [bytes([byte]) for byte in range(256)]
TINY = {token: rank for rank, token in enumerate([*BYTES, b"la", b"mp", b"lamp", b" lamp"])}


def counter(**settings):
    return load_counter(Settings(openai_api_key="sk-unused", **settings))


def tiny_encoding():
    return tiktoken.Encoding("tiny", pat_str=r" ?\S+|\s+", mergeable_ranks=TINY, special_tokens={})


def write_vocabulary(ranks):
    Path("tiny.tiktoken").write_bytes(
        b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in ranks.items())
    )
    return "tiny.tiktoken"


class Download:
    """Stands in for tiktoken's download."""

    def __init__(self):
        self.asked = []
        self.outcome = tiny_encoding

    def __call__(self, name):
        self.asked.append(name)
        return self.outcome()


@pytest.fixture(autouse=True)
def download(monkeypatch):
    monkeypatch.setattr(tiktoken, "get_encoding", stand_in := Download())
    tokens._downloaded_counter.cache_clear()
    yield stand_in
    tokens._downloaded_counter.cache_clear()


@pytest.mark.parametrize(
    ("settings", "encoding"),
    [({}, "o200k_base"), ({"model": "gpt-4"}, "cl100k_base"), ({"tokenizer": "gpt2"}, "gpt2")],
)
def test_the_vocabulary_follows_the_model_unless_one_is_named(download, caplog, settings, encoding):
    assert counter(**settings).count("lamp lamps") == 3
    assert download.asked == [encoding]
    assert caplog.messages == []


def test_nothing_is_downloaded_for_the_estimate_or_in_no_model_mode(download):
    counters = [
        counter(tokenizer="Estimate"),
        load_counter(Settings()),
        load_counter(Settings(tokenizer="gpt2")),
    ]
    assert [each.count("你好") for each in counters] == [2, 2, 2]
    assert download.asked == []


def test_a_failed_download_falls_back_to_the_estimate_and_is_mentioned_once(download, caplog):
    def offline():
        raise ConnectionError

    download.outcome = offline
    assert [counter().count("你好") for _ in range(2)] == [2, 2]
    assert caplog.text.count("cautious estimate") == 1


def test_a_hanging_download_does_not_hold_the_start_and_is_used_when_it_comes(download, caplog, monkeypatch):
    monkeypatch.setattr(tokens, "DOWNLOAD_SECONDS", 0.01)
    arrived = threading.Event()
    download.outcome = lambda: arrived.wait(20) and tiny_encoding()
    counting = counter()
    assert counting.count("你好") == 2
    assert "cautious estimate" in caplog.text
    [thread] = [thread for thread in threading.enumerate() if thread.name == "vocabulary"]
    assert thread.daemon
    arrived.set()
    thread.join(20)
    assert counting.count("你好") == 6


def test_a_vocabulary_file_counts_any_text():
    count = counter(tokenizer=write_vocabulary(TINY)).count
    assert count("lamp lamps") == 3
    assert count("<|endoftext|>") == 13
    assert count(" " * 1_200_000 + "x") == 1_200_001


def test_a_models_folder_is_read_by_its_merges(tmp_path):
    # Ġ is a space, and ä½ł the three bytes of 你.
    merges = "#version: 0.2\nl a\nm p\nla mp\nĠ lamp\nä ½\nä½ ł\n"
    (tmp_path / "merges.txt").write_text(merges, encoding="utf-8")
    count = counter(tokenizer=str(tmp_path)).count
    assert (count("lamp lamps"), count("你好")) == (3, 4)


@pytest.mark.parametrize("name", ["o200k", ".", "tiny.tiktoken", "~no-such-user/vocabulary"])
def test_a_tokenizer_that_cannot_count_everything_is_refused(name):
    write_vocabulary({b"a": 0})
    with pytest.raises(SettingsError, match="DESKWREN_TOKENIZER"):
        counter(tokenizer=name)


@pytest.mark.parametrize(
    ("text", "least", "most"),
    [("上周买的台灯还没发货", 10, 15), ("My lamp has not arrived yet.", 7, 9), ("😀😀", 4, 8), ("", 0, 0)],
)
def test_the_estimate_is_cautious_in_any_script(text, least, most):
    assert least <= estimate(text) <= most


@pytest.mark.parametrize(
    "text", ["The lamp hums. " * 99, "灯" * 999, "x" * 9999], ids=["words", "han", "run"]
)
def test_shortened_text_fits_and_shows_that_it_was_cut(text):
    short = TokenCounter().shorten(text, 40)
    assert 20 <= estimate(short) <= 40
    assert short.endswith("…")
    assert text.startswith(short[:-1])
