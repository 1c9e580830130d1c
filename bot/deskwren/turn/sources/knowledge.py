"""The shop's articles and products: what fits goes into the stable prefix, and the rest is searched."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from deskwren.desk.subjects import subject_of
from deskwren.knowledge.search.corpus import Corpus, digest_of
from deskwren.knowledge.search.fit import Fit, KnowledgeShare, record_of
from deskwren.knowledge.search.searcher import Found, Searcher
from deskwren.language.intents import has_cue, is_small_talk
from deskwren.memory.facts.kinds import IDENTIFIERS
from deskwren.memory.recall.subjects import is_question
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice, translate
from deskwren_storage.records import Role
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from deskwren_storage.store import Store, Transaction

_ABOUT_THE_CUSTOMER = (*IDENTIFIERS, "whose", "everything", "order_status")
_NAME = "knowledge"
_EARLIER_MESSAGES = 2
_SEARCHED_FOR = 3
"""How many of the passages that the model's own search finds are shown."""
_REPEATED_TOKENS = 400
_MOST_DESCRIBED = 5
_MOST_TAUGHT = 3
# No text has more characters to a token than this, so records of that many characters fill any budget.
_CHARACTERS_PER_TOKEN = 6

_IN_VIEW = "passages_in_view"
_MOST_IN_VIEW = 3
_AHEAD_OF_IN_VIEW = 3
_FIGURE = re.compile(r"\d[\d.,]*\d")


class KnowledgeSource:
    def __init__(self, store: Store, searcher: Searcher, share: KnowledgeShare) -> None:
        self._store = store
        self._searcher = searcher
        self._share = share
        self._fitted: tuple[Corpus, Fit] | None = None

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        if not turn.bot_answers:
            return None
        corpus = await self._searcher.corpus(turn.knowledge_version)
        if earlier := next((section for section in turn.sections if section.name == _NAME), None):
            return await self._with_search(earlier, corpus, turn)
        fit, text = self._fit(corpus, turn.ceiling), turn.burst.text
        asks = not (turn.burst.wordless or is_small_talk(text))
        found = await self._search(corpus, fit, turn) if asks else Found()
        if fit.everything:
            # A small model misses an answer in a long prefix, unless it is repeated near the question.
            wanted: Iterable[int] = found.relevant[:1]
        else:
            wanted = await self._to_show(corpus, turn, found.ranked, asks)
            wanted = (position for position in wanted if corpus.passages[position].kind not in fit.whole)
        # Even if it is in the prefix, a taught answer is shown nearer the question than what it corrects.
        # The corpus has the latest taught last, and here it goes first.
        taught = sorted(corpus.taught.intersection(found.ranked[:_MOST_TAUGHT]), reverse=True)
        wanted = chain(taught, wanted)
        max_tokens = _REPEATED_TOKENS if fit.everything else fit.free_tokens
        shown = dict(_records(corpus, wanted, max_tokens * _CHARACTERS_PER_TOKEN))
        is_product = found.relevant and corpus.passages[found.relevant[0]].kind.is_product
        return Section(
            _NAME,
            notice("found_passages"),
            list(shown.values()),
            max_tokens,
            ids=[corpus.name_of(position) for position in shown],
            stable_title=notice("whole_shop" if fit.everything else "part_of_shop"),
            stable=fit.records,
            stable_ids=fit.sources,
            notices=[
                *([notice("taught_wins")] if corpus.taught else []),
                *([notice("use_passages")] if shown else []),
            ],
            plain_answer=_quoted(corpus, found.relevant[0], taught, turn.language) if found.relevant else [],
            quotes=ArticleKind.PRODUCT if is_product else "",
            # "Can I return order 1042?" names an order, but asks about a policy.
            adds_to_answer=bool(found.relevant)
            and has_cue("question", text)
            and not has_cue("order_status", text),
            missed=asks and not found.relevant and _asks_about_the_shop(turn.burst.own_words),
            on_reply=partial(_keep_in_view, turn.burst.chat, corpus, shown)
            if shown and not fit.everything
            else None,
        )

    async def _with_search(self, section: Section, corpus: Corpus, turn: TurnContext) -> Section:
        """Put first what the model's `search` finds, unless it has already been shown the best of that."""
        fit = self._fit(corpus, turn.ceiling)
        if fit.everything or not turn.search:
            return section
        best = (await self._searcher.search(corpus, turn.search)).ranked[:_SEARCHED_FOR]
        seen = "\n".join(section.records)
        new = [
            one
            for one in best
            if corpus.passages[one].kind not in fit.whole and not _is_in(seen, corpus, one)
        ]
        if not set(new) & set(best[:1]):
            return section
        found = dict(_records(corpus, new, section.max_tokens * _CHARACTERS_PER_TOKEN))
        return replace(
            section,
            records=[*found.values(), *section.records],
            ids=[*(corpus.name_of(position) for position in found), *section.ids],
            missed=False,
            on_reply=partial(_keep_in_view, turn.burst.chat, corpus, found),
        )

    def _fit(self, corpus: Corpus, ceiling: int | None) -> Fit:
        if ceiling:
            return self._share.fit(corpus.passages, ceiling)
        if self._fitted is None or self._fitted[0] is not corpus:
            self._fitted = corpus, self._share.fit(corpus.passages)
        return self._fitted[1]

    async def _search(self, corpus: Corpus, fit: Fit, turn: TurnContext) -> Found:
        if fit.everything:
            return await self._searcher.search(corpus, turn.burst.text, by_meaning=False)
        before = [
            one.text
            for one in turn.memory.recent
            if one.role is Role.CUSTOMER and not is_small_talk(one.text)
        ]
        earlier = "\n".join(turn.burst.pointed_at or before[-_EARLIER_MESSAGES:])
        return await self._searcher.search(corpus, turn.burst.text, earlier, by_meaning=turn.may_spend)

    async def _to_show(
        self, corpus: Corpus, turn: TurnContext, ranked: Sequence[int], asks: bool
    ) -> Iterable[int]:
        """Best first, and then all the rest: a wrong passage costs a few tokens, a missing one the answer."""
        last = turn.memory.recent[-1:]
        # "Yes" is small talk, except in answer to the bot's question.
        if not (asks or (last and is_question(last[0].text))):
            return ()
        kept = await self._store.read_inline(lambda tx: tx.state.get(turn.burst.chat, _IN_VIEW))
        in_view = corpus.positions((kept or "").split())
        rest = range(len(corpus.passages) if asks else 0)
        return chain(ranked[:_AHEAD_OF_IN_VIEW], in_view, ranked[_AHEAD_OF_IN_VIEW:], rest)


def _quoted(corpus: Corpus, position: int, taught: list[int], language: str) -> list[str]:
    if corpus.passages[position].is_statement:
        return [corpus.passages[position].text]
    best = corpus.passage(position)
    lines = [translate(language, "from_article", title=best.title, text=best.text)]
    # With no model to tell whether a statement on the same subject corrects it, the customer gets both.
    for one in (corpus.passages[other] for other in taught if position not in corpus.taught):
        if one.is_statement and subject_of(best.title) & subject_of(one.text):
            return [*lines, translate(language, "from_update", text=one.text)]
    return lines


def _records(corpus: Corpus, positions: Iterable[int], characters: int) -> Iterator[tuple[int, str]]:
    """Each passage once. Past the first few records, a product is shown by its prices alone."""
    seen: set[int] = set()
    records = 0
    for position in positions:
        together = corpus.shown_with(position)[: None if records < _MOST_DESCRIBED else 1]
        if together := [one for one in together if one not in seen]:
            seen.update(together)
            records += 1
            record = record_of([corpus.passages[one] for one in together])
            yield position, record
            if (characters := characters - len(record)) <= 0:
                return


def _is_in(records: str, corpus: Corpus, position: int) -> bool:
    passage = corpus.passages[position]
    return record_of([passage]).removeprefix(f"{passage.title}: ") in records


def _keep_in_view(chat: str, corpus: Corpus, shown: dict[int, str], tx: Transaction, reply: str) -> None:
    """Note the passages that the reply used: those whose figures it gives, and the best."""
    figures = set(_FIGURE.findall(reply.replace(",", ".")))
    by_figures = {
        position: shared
        for position, record in shown.items()
        if figures and (shared := len(figures.intersection(_FIGURE.findall(record.replace(",", ".")))))
    }
    used = [
        *sorted(by_figures, key=lambda position: -by_figures[position])[: _MOST_IN_VIEW - 1],
        next(iter(shown)),
    ]
    earlier = (tx.state.get(chat, _IN_VIEW) or "").split()
    digests = dict.fromkeys([*(digest_of(corpus.passages[position]) for position in used), *earlier])
    tx.state.set(chat, _IN_VIEW, " ".join(list(digests)[:_MOST_IN_VIEW]))


def _asks_about_the_shop(text: str) -> bool:
    return has_cue("question", text) and not any(has_cue(cue, text) for cue in _ABOUT_THE_CUSTOMER)
