"""Masking the card numbers of one imported conversation."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from deskwren.memory.cards import mask_cards
from deskwren.memory.cards.candidates import find_candidates
from deskwren.transcripts.entries import Carried
from deskwren_storage.records import Message


@dataclass(slots=True)
class CardMask:
    """Give it a conversation's texts in order: a number that it has once left alone, it always will."""

    order_pattern: re.Pattern[str] | None
    is_loaded_order: Callable[[str], bool]
    _spared: set[str] = field(default_factory=set)

    def text(self, text: str, earlier: Sequence[Message] = ()) -> str:
        text = mask_cards(text, earlier=earlier, order_pattern=self.order_pattern, is_order=self._is_order)
        self._spared.update(number.digits for number in find_candidates(text) if not number.doubtful)
        return text

    def carried(self, carried: Carried) -> Carried:
        return replace(
            carried,
            summary=self.text(carried.summary),
            model_facts=[
                replace(fact, value=self.text(fact.value), remark=self.text(fact.remark))
                for fact in carried.model_facts
            ],
            removed=[removal for removal in carried.removed if self.text(removal.key) == removal.key],
        )

    def _is_order(self, number: str) -> bool:
        return number in self._spared or self.is_loaded_order(number)
