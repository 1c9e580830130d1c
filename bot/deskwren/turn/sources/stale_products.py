"""How old the prices and stock are, once the sync with the store has fallen behind."""

from dataclasses import dataclass
from datetime import timedelta

from deskwren.config.settings import Settings
from deskwren.desk.times import when
from deskwren.knowledge.stores.progress import Pass, load_progress
from deskwren.turn.context import Guard, Section, TurnContext
from deskwren_prompts import notice, translate
from deskwren_storage.repositories.knowledge.articles import ArticleKind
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
        if not turn.bot_answers:
            return None
        at = (await self.store.read_inline(lambda tx: load_progress(tx, Pass.PRODUCTS))).current_at
        if not at or turn.now - at < sync_is_late_after(self.settings):
            return None
        zone, language = self.settings.timezone, turn.language
        return Section(
            "stale_products",
            "Prices and stock:",
            [notice("stale_products", when=f"{at.astimezone(zone):%Y-%m-%d %H:%M %Z}")],
            _MAX_TOKENS,
            outranks_dialogue=True,
            caveats={ArticleKind.PRODUCT: translate(language, "products_old", when=when(at, zone, language))},
        )
