import asyncio
import gc
import logging
import os
import signal
import threading

from deskwren.cli.common import load_settings
from deskwren.cli.disk import wipe_warning
from deskwren_storage.store import Store

log = logging.getLogger(__name__)

# With the default of 700, it collects several times in each turn.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def run() -> None:
    """Run the Telegram worker until it is stopped."""
    # Imported here: the two SDKs take a second to load, which other commands need not pay.
    from deskwren.app import run_worker
    from deskwren.channels.telegram.connection import bot_token
    from deskwren.worker.worker import STOP_SECONDS

    settings = load_settings(timestamps=True)
    bot_token(settings)
    if warning := wipe_warning(settings.database_url):
        log.warning("%s", warning)

    deadline = threading.Timer(STOP_SECONDS, _exit_now)

    async def serve(store: Store) -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        first_signal = threading.Lock()

        def on_signal(*_: object) -> None:
            if first_signal.acquire(blocking=False) and not loop.is_closed():
                deadline.start()
                loop.call_soon_threadsafe(stop.set)

        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, on_signal)
        await run_worker(settings, store, stop)

    try:
        with Store.open(settings.database_url) as store:
            # What start-up has made lasts as long as the process, so the collector need not scan it.
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            asyncio.run(serve(store))
    finally:
        deadline.cancel()


def _exit_now() -> None:
    """A thread that waits for the database cannot be cancelled. Exiting without it is as safe as a kill."""
    log.warning("Stopped without waiting any longer for the database. The next worker takes what is left.")
    os._exit(0)
