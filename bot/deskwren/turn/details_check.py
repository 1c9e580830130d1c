"""Checking a reply's details, figures and claims against the turn's sections, the persona and the chat."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from deskwren.config.settings import Settings
from deskwren.turn.context import TurnContext
from deskwren.turn.grounding import unsourced
from deskwren.turn.grounding.actions import claims_in, unconfirmed
from deskwren.turn.grounding.arithmetic import equations_in, results_of
from deskwren.turn.grounding.dates import Day, extract_dates
from deskwren.turn.grounding.evidence import stable_keys
from deskwren.turn.grounding.figures import figures_in, stable_figures
from deskwren.turn.grounding.normalized_text import NormalizedText
from deskwren.turn.grounding.quantities import counts_in
from deskwren.turn.grounding.stated_figures import Known, StatedFigures
from deskwren_prompts import notice
from deskwren_storage.records import Mark, Message, Role
from deskwren_storage.store import Store, Transaction

# Among a whole shop's prices every amount would be some sum, so only a section's best records add up.
_RECORDS_THAT_ADD_UP = 5
_REPLIES_ADDED_UP = 3
_MESSAGES_READ_FOR_FIGURES = 200
_MOST_NAMED = 5


async def objections_to(
    store: Store, settings: Settings, persona: str, turn: TurnContext, reply: str, sums: Sequence[str] = ()
) -> list[str]:
    """Why the reply may not be sent, as sentences for the model. There are none if it may.

    The older transcript is read only if the turn's own texts do not bear the reply out.
    """
    check = ReplyCheck(settings, persona, turn)

    def with_transcript(tx: Transaction) -> list[str]:
        return check.objections(reply, sums, tx.messages.newest_first(turn.burst.chat))

    return check.objections(reply, sums, turn.memory.recent[::-1]) and await store.read(with_transcript)


@dataclass(frozen=True, slots=True)
class ReplyCheck:
    settings: Settings
    persona: str
    turn: TurnContext

    def objections(self, reply: str, sums: Sequence[str], earlier: Iterable[Message]) -> list[str]:
        """`earlier` is newest first. The summary and the bot's replies are no source: a model wrote them."""
        instructed = [Message(Role.AGENT, self.turn.instruction)] if self.turn.instruction else []
        people = (one for one in chain(instructed, earlier) if Mark.AUTOMATIC not in one.marks)
        latest = [*islice(people, _MESSAGES_READ_FOR_FIGURES), *self.turn.memory.recalled]
        latest = [one for one in latest if Mark.AUTOMATIC not in one.marks]
        stated, sums = StatedFigures(reply), [*sums, *equations_in(reply)]
        figures: list[str] = []
        cents: set[int] = set()
        if stated or sums:
            known = self._known(latest, sums)
            figures = stated.unsourced(known)
            cents = stated.worked_out_amounts(known)
        texts = chain(self._sound_replies(), (one.text for one in chain(latest, people)))
        invented = list(dict.fromkeys([*self._details(reply, texts, cents), *figures]))
        claims = unconfirmed(claims_in(reply), self._orders, _by_staff(latest))
        objections = [notice("invented", details=", ".join(invented[:_MOST_NAMED]))] if invented else []
        return objections + ([notice("not_done", claims="; ".join(claims[:_MOST_NAMED]))] if claims else [])

    def _details(self, text: str, earlier: Iterable[str] = (), cents: Iterable[int] = ()) -> list[str]:
        order_pattern, stable = self.settings.order_pattern, self._stable
        allowed = stable_keys(stable, order_pattern)
        sources = chain(self._at_hand, [self.persona], earlier)
        return unsourced(
            text, sources, order_pattern, self._others, allowed.union(cents) if cents else allowed
        )

    def _sound_replies(self) -> Iterable[str]:
        """The bot's last replies whose details have a source, so that their prices can be added up."""
        replies = [one.text for one in self.turn.memory.recent if Mark.AUTOMATIC in one.marks]
        return (text for text in replies[-_REPLIES_ADDED_UP:] if not self._details(text))

    def _known(self, people: Sequence[Message], sums: Sequence[str]) -> Known:
        burst = self.turn.burst
        at_hand = figures_in([*self._at_hand, *(one.text for one in people)])
        # The prompt gives the date of each older message.
        written = (one.at.astimezone(self.settings.timezone) for one in self.turn.memory.recent if one.at)
        today = self.turn.now.astimezone(self.settings.timezone).date()
        at_hand.days.update(Day(at.month, at.day, at.year) for at in written if at.date() < today)
        customer = [burst.text, *(one.text for one in people if one.role is Role.CUSTOMER)]
        # A month's short form is known by its capital, which people leave out: "dec 10".
        typed = (NormalizedText(text.title()) for text in customer)
        at_hand.days.update(day for text in typed for _, days in extract_dates(text) for day in days)
        figures = at_hand | figures_in(self._others) | stable_figures((self.persona, *self._stable))
        counts = {count for text in customer for count in counts_in(NormalizedText(text))}
        return Known(
            self.turn.now.astimezone(self.settings.timezone),
            figures,
            at_hand,
            results_of(sums, figures, counts),
            counts,
            dialogue=[burst.text, *(one.text for one in reversed(self.turn.memory.recent))],
            reports=[*self._orders, *_by_staff(people)],
            has_order=bool(self._orders),
        )

    @property
    def _at_hand(self) -> list[str]:
        return [
            self.turn.burst.text,
            *self.turn.burst.pointed_at,
            *(f"{fact.kind}: {fact.value}" for fact in self.turn.memory.facts),
            *(record for section in self.turn.sections for record in section.records[:_RECORDS_THAT_ADD_UP]),
        ]

    @property
    def _others(self) -> list[str]:
        return [record for section in self.turn.sections for record in section.records[_RECORDS_THAT_ADD_UP:]]

    @property
    def _stable(self) -> tuple[str, ...]:
        return tuple(record for section in self.turn.sections for record in section.stable)

    @property
    def _orders(self) -> list[str]:
        return [record for one in self.turn.sections if one.reports_actions for record in one.records]


def _by_staff(people: Sequence[Message]) -> list[str]:
    return [one.text for one in people if one.role is Role.AGENT]
