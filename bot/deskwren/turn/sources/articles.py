"""The passages of the shop's articles that are relevant to the burst."""

from collections.abc import Iterator
from dataclasses import dataclass

from deskwren.knowledge.articles import relevant_passages
from deskwren.language.intents import has_cue, is_small_talk
from deskwren.memory.facts.kinds import IDENTIFIERS
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import translate
from deskwren_storage.store import Store, Transaction

_MAX_TOKENS = 800
_ABOUT_THE_CUSTOMER = (*IDENTIFIERS, "whose", "everything", "order_status")


@dataclass(frozen=True, slots=True)
class ArticlesSource:
    store: Store

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        text = turn.burst.text
        if turn.burst.wordless or not turn.bot_answers:
            return None
        passages = await self.store.read_inline(lambda tx: relevant_passages(tx, text))
        return Section(
            "articles",
            "From the shop's help articles:",
            [f"{passage.title}: {passage.text}" for passage in passages],
            _MAX_TOKENS,
            plain_answer=[
                translate(turn.language, "from_article", title=best.title, text=best.text)
                for best in passages[:1]
            ],
            # "Can I return order 1042?" names an order, but asks about a policy.
            adds_to_answer=has_cue("question", text) and not has_cue("order_status", text),
            missed=not passages and _asks_about_the_shop(turn.burst.own_words),
            behind_reply=_passages_behind,
        )


def _asks_about_the_shop(text: str) -> bool:
    return (
        has_cue("question", text)
        and not is_small_talk(text)
        and not any(has_cue(cue, text) for cue in _ABOUT_THE_CUSTOMER)
    )


def _passages_behind(tx: Transaction, reply: str) -> Iterator[str]:
    return (passage.text for passage in relevant_passages(tx, reply))
