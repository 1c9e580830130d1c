"""The three ways to remember a dialogue: what stays word for word, and what is summarised."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Protocol

from deskwren.config.settings import Settings, Strategy
from deskwren.llm.tokens import MESSAGE_TOKENS, TokenCounter
from deskwren.memory.turns import turns_newest_first
from deskwren_storage.records import END, Message, Position


class HistoryStrategy(Protocol):
    """Both methods take the messages that no summary covers, and read no more of them than they need."""

    @property
    def summarises(self) -> bool: ...

    def recent(self, newest_first: Iterable[Message]) -> list[Message]:
        """The messages to show word for word, oldest first."""

    def fold_before(self, newest_first: Iterable[Message]) -> Position | None:
        """The place before which messages should now be summarised, if any should."""


@dataclass(frozen=True, slots=True)
class Window:
    turns: int
    summarises = False

    def recent(self, newest_first: Iterable[Message]) -> list[Message]:
        return _in_order(list(islice(turns_newest_first(newest_first), self.turns)))

    def fold_before(self, newest_first: Iterable[Message]) -> Position | None:
        return None


@dataclass(frozen=True, slots=True)
class SummaryBuffer:
    buffer_tokens: int
    counter: TokenCounter
    summarises = True

    def recent(self, newest_first: Iterable[Message]) -> list[Message]:
        kept, too_much = self._fitting(turns_newest_first(newest_first), self.buffer_tokens)
        return self._end_of(too_much) if too_much and not kept else _in_order(kept)

    def fold_before(self, newest_first: Iterable[Message]) -> Position | None:
        fitting, too_much = self._fitting(turns_newest_first(newest_first), self.buffer_tokens)
        if not too_much:
            return None
        # Folding down to half leaves room for several turns before the next call. The last turn
        # stays if it fits at all, as the next message so often refers to it.
        kept = self._fitting(fitting, self.buffer_tokens // 2)[0] or fitting[:1]
        return kept[-1][0].place if kept else END

    def _fitting(
        self, turns: Iterable[list[Message]], tokens: int
    ) -> tuple[list[list[Message]], list[Message]]:
        """The leading turns that fit, and the first one that does not."""
        kept: list[list[Message]] = []
        for turn in turns:
            tokens -= sum(self.counter.count_message(message.text) for message in turn)
            if tokens < 0:
                return kept, turn
            kept.append(turn)
        return kept, []

    def _end_of(self, turn: list[Message]) -> list[Message]:
        """As much of an oversized turn as fits: its last messages, the earliest of them shortened."""
        kept, too_long = self._fitting(([message] for message in reversed(turn)), self.buffer_tokens)
        messages = _in_order(kept)
        room = self.buffer_tokens - sum(self.counter.count_message(message.text) for message in messages)
        if room > 2 * MESSAGE_TOKENS:
            shortened = self.counter.shorten(too_long[0].text, room - MESSAGE_TOKENS)
            messages.insert(0, replace(too_long[0], text=shortened))
        return messages


class RunningSummary(SummaryBuffer):
    """Summarises everything. The buffer only shows what the summary has yet to catch up with."""

    def fold_before(self, newest_first: Iterable[Message]) -> Position | None:
        return END if next(iter(newest_first), None) else None


def strategy_for(settings: Settings, counter: TokenCounter) -> HistoryStrategy:
    match settings.strategy:
        case Strategy.WINDOW:
            return Window(settings.window_turns)
        case Strategy.SUMMARY:
            return RunningSummary(settings.buffer_tokens, counter)
        case Strategy.SUMMARY_BUFFER:
            return SummaryBuffer(settings.buffer_tokens, counter)


def _in_order(turns_newest_first: list[list[Message]]) -> list[Message]:
    return [message for turn in reversed(turns_newest_first) for message in turn]
