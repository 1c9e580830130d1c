import asyncio
import logging
import signal

from deskwren.cli.disk import wipe_warning
from deskwren.cli.opening import load_settings
from deskwren_storage.store import Store

log = logging.getLogger(__name__)


def run() -> None:
    """Run the Telegram worker until it is stopped."""
    # Imported here, as in `chat`: the two SDKs take a second to load, which other commands need not pay.
    from deskwren.app import run_worker
    from deskwren.channels.telegram.connection import bot_token

    settings = load_settings(timestamps=True)
    bot_token(settings)
    if warning := wipe_warning(settings.database_url):
        log.warning("%s", warning)

    async def serve(store: Store) -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.is_closed() or loop.call_soon_threadsafe(stop.set))
        await run_worker(settings, store, stop)

    with Store.open(settings.database_url) as store:
        asyncio.run(serve(store))
