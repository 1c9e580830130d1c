"""Knowledge's share of the prompt, and how much of the shop goes into it whole."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from typing import NamedTuple

from deskwren.config.prompt_files import persona
from deskwren.config.settings import Settings
from deskwren.knowledge.search.corpus import section_of
from deskwren.llm.embeddings import embedding_model
from deskwren.llm.tokens import TokenCounter, load_counter
from deskwren.text.sanitize import as_record
from deskwren_prompts import notice
from deskwren_storage.repositories.knowledge.articles import PassageKind, StoredPassage
from deskwren_storage.store import Store

# For the rules, facts, orders and new message of a full chat.
_OTHER_TOKENS = 840
_TITLE_TOKENS = 20
# Above this, every reply would be slow and dear, and searching is the better way.
_LARGEST_ADVISED_CEILING = 100_000
# A line that was wrapped by hand: it is long, is no table row, and the next begins no list item.
_WRAPPED = re.compile(r"^([^\n|]{50,}[^\s|.:!?。])\n(?![-*+•|>\s]|\d+[.)] )", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Fit:
    whole: frozenset[PassageKind]
    """The kinds of passage that are in every prompt."""
    records: tuple[str, ...]
    """Those passages, as the prompt shows them."""
    sources: tuple[str, ...]
    """Where they come from, the taught answers first and the products last."""
    everything: bool
    """Whether that leaves nothing to search."""
    free_tokens: int
    """What is left of the share for the passages that a search finds."""


class KnowledgeShare:
    def __init__(self, settings: Settings, counter: TokenCounter) -> None:
        self._settings = settings
        self._counter = counter
        self._persona_tokens = counter.count(persona(settings))
        self._chat_tokens = _OTHER_TOKENS + settings.summary_tokens + settings.buffer_tokens

    def tokens(self, ceiling: int | None = None) -> int:
        """What a full chat leaves of the ceiling. Under a low ceiling the chat gives up some of its room."""
        room = (ceiling or self._settings.prompt_tokens) - self._persona_tokens
        share = max(room - self._chat_tokens, (room - _OTHER_TOKENS // 2) // 4, 0)
        most = self._settings.knowledge_tokens
        return share if most is None else min(share, most)

    def fit(self, passages: Sequence[StoredPassage], ceiling: int | None = None) -> Fit:
        """Each kind goes in whole, in order, while that leaves a third of the share for searching."""
        share = self.tokens(ceiling)
        sizes = {
            kind: self._size((one for one in passages if one.kind is kind), share) for kind in PassageKind
        }
        whole: set[PassageKind] = set()
        free, rest = share - _TITLE_TOKENS, sum(sizes.values())
        for kind, size in sizes.items():
            rest -= size
            if size + min(rest, share // 3) > free:
                break
            whole.add(kind)
            free -= size
        records = tuple(_whole_records(one for one in passages if one.kind in whole))
        sources = dict.fromkeys(
            one.source for kind in PassageKind if kind in whole for one in passages if one.kind is kind
        )
        return Fit(
            frozenset(whole),
            records,
            tuple(sources),
            all(one.kind in whole for one in passages),
            free if records else share,
        )

    def needs(self, passages: Sequence[StoredPassage]) -> tuple[int, int]:
        """The tokens that all the passages take, and the ceiling under which they would fit."""
        size = _TITLE_TOKENS + self._size(passages, None)
        return size, size + self._persona_tokens + self._chat_tokens

    def _size(self, passages: Iterable[StoredPassage], most: int | None) -> int:
        """Counting stops once it passes `most`."""
        size = 0
        for record in _whole_records(passages):
            size += self._counter.count(as_record(record))
            if most is not None and size > most:
                break
        return size


def _whole_records(passages: Iterable[StoredPassage]) -> Iterator[str]:
    """A section's title is given once, and not for each of its passages."""
    return (record_of(list(together)) for _, together in groupby(passages, key=section_of))


def record_of(passages: Sequence[StoredPassage]) -> str:
    """Passages of one article under its title, with no empty lines and no sentence split over two lines."""
    lines = [line for passage in passages for line in _WRAPPED.sub(r"\1 ", passage.text).splitlines()]
    first, text = passages[0], "\n".join(line for line in lines if line.strip())
    if not first.kind.is_taught:
        return f"{first.title}: {text}"
    label = notice("temporary" if first.last_day else "taught", day=first.taught_on, last_day=first.last_day)
    return f"{label} {text}" if first.is_statement else f"{label} {first.title} {text}"


class FitReport(NamedTuple):
    text: str
    is_good: bool
    """False if some of the shop can be found by its words alone."""


def describe_fit(settings: Settings, store: Store) -> FitReport:
    """Whether the shop fits the prompt, and what to set if it does not."""
    with store.reading() as tx:
        passages = tx.articles.live_passages()
    share = KnowledgeShare(settings, load_counter(settings))
    fit, (size, ceiling) = share.fit(passages), share.needs(passages)
    sizes = f"about {size:,} tokens, and the prompt has room for {share.tokens():,}"
    if fit.everything:
        return FitReport(f"The whole shop fits in every prompt: it takes {sizes}.", True)
    remedies = []
    if settings.knowledge_tokens is not None and settings.knowledge_tokens < size:
        remedies.append("unset DESKWREN_KNOWLEDGE_TOKENS")
    if ceiling > settings.prompt_tokens:
        remedies.append(f"set DESKWREN_PROMPT_TOKENS={ceil(ceiling / 1000) * 1000}")
    text = f"The shop does not fit in the prompt: it takes {sizes}."
    if ceiling <= _LARGEST_ADVISED_CEILING:
        text += f" For it to fit, {' and '.join(remedies)}."
    if embedding_model(settings):
        return FitReport(f"{text} What does not fit is searched by words and by meaning.", True)
    return FitReport(
        f"{text} What does not fit is searched by words alone, which misses other wordings and languages: "
        "set DESKWREN_EMBEDDING_MODEL to search by meaning too.",
        False,
    )
