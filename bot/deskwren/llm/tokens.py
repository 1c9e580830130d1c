"""Counting tokens, with tiktoken where its vocabulary is available and by estimate where it is not."""

import base64
import logging
import re
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

import tiktoken
from tiktoken_ext.openai_public import r50k_pat_str

from deskwren.config.settings import Settings
from deskwren.errors import SettingsError
from deskwren.parsing.files import at_home
from deskwren.text.splitting import head

log = logging.getLogger(__name__)

MESSAGE_TOKENS = 4
"""What a chat format spends on each message, beside its text."""
DOWNLOAD_SECONDS = 5

# tiktoken panics on a run of about a million spaces, so long text is counted in slices.
_SLICE = 50_000
_COUNTS_KEPT = 20_000
# One match is about one token: part of a word, three digits, a Chinese character, a sign.
_PIECE = re.compile(r" ?(?:[A-Z]?[a-z]{1,6}|[A-Z]{1,2}|[\u0400-\u04ff]{1,3})|[0-9]{1,3}|\s{1,4}|.")
_EMOJI_OR_RARE = re.compile("[\u2600-\u27bf\U00010000-\U0010ffff]")


def estimate(text: str) -> int:
    """A count that errs on the high side. Dividing the length by four would count Chinese at a quarter."""
    return len(_PIECE.findall(text)) + 2 * len(_EMOJI_OR_RARE.findall(text))


class TokenCounter:
    def __init__(self, count: Callable[[str], int] = estimate) -> None:
        self.count = count
        self._counted: dict[int, int] = {}

    def count_message(self, text: str) -> int:
        """Each turn counts the same recent messages, so counts are kept, under hashes that hold no words."""
        key = hash((self.count, text))
        if (tokens := self._counted.get(key)) is None:
            if len(self._counted) >= _COUNTS_KEPT:
                self._counted.clear()
            tokens = self._counted[key] = self.count(text)
        return tokens + MESSAGE_TOKENS

    def shorten(self, text: str, tokens: int) -> str:
        if self.count(text) <= tokens:
            return text
        # No token is longer than this, which bounds the search in a huge text.
        return head(text[: max(tokens, 0) * 32], tokens - self.count("…"), self.count).rstrip() + "…"


def load_counter(settings: Settings) -> TokenCounter:
    name = settings.tokenizer or (_encoding_of(settings.model) if settings.has_model else "estimate")
    if name.lower() == "estimate":
        return TokenCounter()
    if name in tiktoken.list_encoding_names():
        return _downloaded_counter(name) if settings.has_model else TokenCounter()
    return _counter_from_path(at_home(Path(name)).absolute())


def _encoding_of(model: str) -> str:
    try:
        return tiktoken.encoding_name_for_model(model)
    except KeyError:
        return "o200k_base"


def _counting_with(encoding: tiktoken.Encoding) -> Callable[[str], int]:
    return lambda text: sum(
        len(encoding.encode_ordinary(text[start : start + _SLICE])) for start in range(0, len(text), _SLICE)
    )


@cache
def _downloaded_counter(name: str) -> TokenCounter:
    """Wait a little for the vocabulary. If it comes later, the counter switches to it then."""
    counter = TokenCounter()

    def download() -> None:
        try:
            counter.count = _counting_with(tiktoken.get_encoding(name))
        except Exception as error:
            log.debug("The vocabulary download failed: %s", type(error).__name__)

    # tiktoken's download has no timeout, so it gets a daemon thread.
    thread = threading.Thread(target=download, name="vocabulary", daemon=True)
    thread.start()
    thread.join(DOWNLOAD_SECONDS)
    if counter.count is estimate:
        log.warning(
            "The %s vocabulary could not be downloaded, so tokens are counted by a cautious estimate: "
            "set DESKWREN_TOKENIZER=estimate to skip the attempt.",
            name,
        )
    return counter


def _ranks_of_merges(path: Path) -> dict[bytes, int]:
    """tiktoken's own reader takes only GPT-2's numbering, and keeps a copy that outlives any change."""
    # The format writes a visible byte as itself, and the others as the characters from U+0100 on.
    hidden = [byte for byte in range(256) if byte == 0x20 or not chr(byte).isprintable()]
    as_bytes = {256 + index: byte for index, byte in enumerate(hidden)}
    ranks = {bytes([byte]): byte for byte in range(256)}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if line and not line.startswith("#version"):
            left, right = line.split(" ")
            ranks.setdefault((left + right).translate(as_bytes).encode("latin-1"), len(ranks))
    return ranks if len(ranks) > 256 else {}


@cache
def _counter_from_path(path: Path) -> TokenCounter:
    try:
        if path.is_dir():
            ranks = _ranks_of_merges(path / "merges.txt")
        else:
            lines = (line.split() for line in path.read_bytes().splitlines() if line.strip())
            ranks = {base64.b64decode(token): int(rank) for token, rank in lines}
        usable = len(set(ranks.values())) == len(ranks) and all(bytes([byte]) in ranks for byte in range(256))
    except (OSError, ValueError, KeyError):
        usable = False
    if not usable:
        raise SettingsError(
            "DESKWREN_TOKENIZER has a value that cannot be used: it should be estimate, an encoding such as "
            "o200k_base, a .tiktoken file, or a folder that holds a merges.txt."
        )
    # A file does not say how its text was split into words; GPT-2's way never splits less than later ones.
    encoding = tiktoken.Encoding(path.name, pat_str=r50k_pat_str, mergeable_ranks=ranks, special_tokens={})
    return TokenCounter(_counting_with(encoding))
