"""How old the prices and stock are, once the sync with the store has fallen behind."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from deskwren.config.settings import Settings
from deskwren.desk.times import when
from deskwren.knowledge.stores.progress import Pass, load_progress
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice, translate
from deskwren_storage.store import Store

_MAX_TOKENS = 60
_GRACE = timedelta(minutes=30)


def sync_is_late_after(settings: Settings) -> timedelta:
    return timedelta(minutes=settings.sync_minutes) + _GRACE


@dataclass(frozen=True, slots=True)
class StaleProductsSource:
    """The time is kept out of the products' own lines, which are in the prompt's cached prefix."""

    store: Store
    settings: Settings

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        if not (turn.bot_answers and (at := await self._stale_since(turn.now))):
            return None
        read_on = f"{at.astimezone(self.settings.timezone):%Y-%m-%d %H:%M %Z}"
        records = [notice("stale_products", when=read_on)]
        return Section("stale_products", "Prices and stock:", records, _MAX_TOKENS, outranks_dialogue=True)

    async def plain_note(self, turn: TurnContext) -> list[str]:
        """What no-model mode says after it has quoted a product."""
        if not (at := await self._stale_since(turn.now)):
            return []
        return [
            translate(turn.language, "products_old", when=when(at, self.settings.timezone, turn.language))
        ]

    async def _stale_since(self, now: datetime) -> datetime | None:
        at = (await self.store.read_inline(lambda tx: load_progress(tx, Pass.PRODUCTS))).current_at
        return at if at and now - at >= sync_is_late_after(self.settings) else None
