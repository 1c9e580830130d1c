"""The shop's opening hours, and whether staff are there now."""

from dataclasses import dataclass
from datetime import tzinfo

from deskwren.config.hours import Hours
from deskwren.desk.times import when
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import DEFAULT_LANGUAGE, notice

_MAX_TOKENS = 50


@dataclass(frozen=True, slots=True)
class HoursSource:
    hours: Hours
    zone: tzinfo

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        if not (self.hours.periods and turn.bot_answers):
            return None
        back = self.hours.next_open(turn.now, self.zone)
        closed = notice("closed_until", when=when(back, self.zone, DEFAULT_LANGUAGE))
        return Section(
            "hours",
            "The shop now:",
            [closed if back > turn.now else notice("open_now")],
            _MAX_TOKENS,
            outranks_dialogue=True,
            stable_title="Opening hours, in which staff answer:",
            stable=(f"{self.hours.describe()} ({self.zone})",),
        )
