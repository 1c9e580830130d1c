"""How old the prices and stock are, once the sync with the store has fallen behind."""

from dataclasses import dataclass
from datetime import timedelta

from deskwren.config.settings import Settings
from deskwren.knowledge.stores.progress import Pass, load_progress
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice
from deskwren_storage.store import Store

_MAX_TOKENS = 60
_GRACE = timedelta(minutes=30)


@dataclass(frozen=True, slots=True)
class StaleProductsSource:
    """The time is kept out of the products' own lines, which are in the prompt's cached prefix."""

    store: Store
    settings: Settings

    async def fetch(self, turn: TurnContext, guard: Guard) -> Section | None:
        if not turn.bot_answers:
            return None
        at = (await self.store.read_inline(lambda tx: load_progress(tx, Pass.PRODUCTS))).current_at
        if at is None or turn.now - at < timedelta(minutes=self.settings.sync_minutes) + _GRACE:
            return None
        when = f"{at.astimezone(self.settings.timezone):%Y-%m-%d %H:%M %Z}"
        records = [notice("stale_products", when=when)]
        return Section("stale_products", "Prices and stock:", records, _MAX_TOKENS, outranks_dialogue=True)
