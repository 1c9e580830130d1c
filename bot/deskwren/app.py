"""Where the parts are wired together, for the worker and for the terminal."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from deskwren.channels.telegram.commands.context import Services
from deskwren.channels.telegram.commands.registry import publish_menus
from deskwren.channels.telegram.connection import open_bot, sign_in
from deskwren.channels.telegram.inbound.dispatch import handle, report_dead_letter
from deskwren.channels.telegram.inbound.intake import Intake
from deskwren.channels.telegram.inbound.poll import poll
from deskwren.channels.telegram.outbound.api import BotApi
from deskwren.channels.telegram.outbound.notifier import CustomerNotifier, TelegramNotifier
from deskwren.channels.telegram.outbound.pacing import wait_to_send
from deskwren.channels.telegram.outbound.send import Sender
from deskwren.channels.telegram.outbound.translating import translate_next
from deskwren.channels.terminal import Terminal
from deskwren.config.prompt_files import persona
from deskwren.config.settings import Settings
from deskwren.desk import alerts
from deskwren.desk.followups import follow_up
from deskwren.desk.handoff import Desk
from deskwren.desk.notifier import Notifier
from deskwren.desk.watches import send_due_notices
from deskwren.knowledge.orders import OrderLookup, open_order_lookup
from deskwren.knowledge.search.fit import KnowledgeShare
from deskwren.knowledge.search.searcher import Searcher
from deskwren.knowledge.site.loader import refresh_due
from deskwren.knowledge.stores.client import StoreClient
from deskwren.knowledge.stores.connect import open_store_client
from deskwren.knowledge.stores.live import LiveOrders
from deskwren.knowledge.stores.runner import SyncJob
from deskwren.llm.client import Models, open_models
from deskwren.llm.embeddings import open_embedder
from deskwren.llm.tokens import load_counter
from deskwren.memory.service import MemoryService
from deskwren.memory.summary import Summariser
from deskwren.turn.answer import Answerer
from deskwren.turn.context import ContextBuilder, Source
from deskwren.turn.drafter import Drafter
from deskwren.turn.limits import may_spend
from deskwren.turn.prompt import PromptBuilder
from deskwren.turn.sources.documents import DocumentsSource
from deskwren.turn.sources.hours import HoursSource
from deskwren.turn.sources.knowledge import KnowledgeSource
from deskwren.turn.sources.orders import OrdersSource
from deskwren.turn.sources.stale_products import StaleProductsSource, sync_is_late_after
from deskwren.turn.sources.watches import WithWatches
from deskwren.turn.translation import Translator
from deskwren.worker.backups import backup_jobs
from deskwren.worker.cleanup import delete_expired, erase_idle, purge_deleted
from deskwren.worker.health import Health
from deskwren.worker.health_port import health_port
from deskwren.worker.jobs import ClockSteps, Job
from deskwren.worker.leadership import while_leading
from deskwren.worker.steps import send_next, take_turn
from deskwren.worker.worker import Worker
from deskwren_storage.repositories.base import STAFF_SIDE
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.repositories.queues.entries import Entry
from deskwren_storage.store import Store, Transaction

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Parts:
    """The services that the Telegram worker and the terminal chat both use."""

    memory: MemoryService
    answerer: Answerer
    summariser: Summariser
    searcher: Searcher
    models: Models | None
    orders: OrderLookup
    store_client: StoreClient | None

    async def catch_up(self, chat: str) -> None:
        if self.models:
            await self.summariser.catch_up(chat, self.models.memory)

    async def fold(self, claim: Claim) -> None:
        desk = self.answerer.desk
        if self.models and await self.summariser.fold(
            claim.chat, self.models.memory, partial(may_spend, desk.settings)
        ):
            await self.answerer.store.write(lambda tx: desk.note_change(tx, claim.chat))


@asynccontextmanager
async def open_parts(
    settings: Settings, store: Store, notifier: Notifier | None = None
) -> AsyncIterator[Parts]:
    counter = load_counter(settings)
    memory = MemoryService(settings, counter)
    desk = Desk(settings, memory.recorder, notifier)
    prompts = PromptBuilder(
        persona(settings),
        counter,
        settings.prompt_tokens,
        settings.timezone,
        staffed=desk.staffed,
        metadata_language=settings.staff_language if settings.reply_metadata else None,
    )
    summariser = Summariser(store, memory, settings, counter)
    async with AsyncExitStack() as stack:
        models = (
            await stack.enter_async_context(open_models(settings, counter)) if settings.has_model else None
        )
        client = await stack.enter_async_context(open_store_client(settings))
        live = LiveOrders(store, client) if client else None
        orders = await stack.enter_async_context(open_order_lookup(store, settings, live))
        searcher = Searcher(store, await stack.enter_async_context(open_embedder(settings)))
        sources: list[Source] = [
            HoursSource(settings.hours, settings.timezone),
            WithWatches(
                OrdersSource(
                    store, orders, settings.timezone, settings.has_model, sync_is_late_after(settings)
                ),
                store,
                desk,
            ),
            DocumentsSource(store, memory.recorder, counter, settings.prompt_tokens),
            KnowledgeSource(store, searcher, KnowledgeShare(settings, counter)),
        ]
        if client:
            sources.append(StaleProductsSource(store, settings))
        context_builder = ContextBuilder(settings, memory, sources)
        drafter = Drafter(store, settings, context_builder, prompts, models.reply if models else None)
        answerer = Answerer(store, memory, desk, context_builder, drafter)
        yield Parts(memory, answerer, summariser, searcher, models, orders, client)


def describe_mode(settings: Settings) -> str:
    if settings.has_model:
        return f"Replies come from the model {settings.model}."
    return "No-model mode: answers come from memory and the shop's data. Set OPENAI_API_KEY for full replies."


async def run_worker(
    settings: Settings, store: Store, stop: asyncio.Event, monotonic: Callable[[], float] = time.monotonic
) -> None:
    """Serve Telegram until `stop` is set."""
    health = Health(store, settings.model_seconds, settings.burst_seconds, monotonic)
    with health_port(settings.health_host, settings.health_port, health, store):
        await _serve(settings, store, health, stop)


async def _serve(settings: Settings, store: Store, health: Health, stop: asyncio.Event) -> None:
    notifier = TelegramNotifier(settings) if settings.admins or settings.staff_group else CustomerNotifier()
    async with open_parts(settings, store, notifier) as parts, open_bot(settings) as bot:
        # A worker that cannot sign in is no standby.
        with health.polling():
            await _until(stop, sign_in(bot))
        if stop.is_set():
            return
        desk = parts.answerer.desk
        services = Services(
            bot,
            store,
            settings,
            parts.memory,
            desk,
            parts.answerer,
            parts.models.transcriber if parts.models else None,
            parts.orders,
            parts.models.reply if parts.models else None,
        )
        pace = partial(wait_to_send, store) if settings.pacing else None
        intake = Intake(bot.id, bot.username, settings)
        translator = Translator(store, settings, parts.models.reply if parts.models else None)
        # Entries may still wait for a translation from before the setting was turned off.
        translates = settings.translate or await store.read(lambda tx: tx.outbox.has_untranslated())
        worker = Worker(
            store,
            turn=partial(take_turn, store, partial(handle, services), partial(report_dead_letter, desk)),
            send=partial(
                send_next, store, Sender(BotApi(bot, pace), store, desk).send, partial(_report_unsent, desk)
            ),
            summarise=parts.fold if settings.has_model else None,
            jobs=_jobs(settings, store, parts, health),
            turn_slots=settings.concurrency,
            translate=partial(translate_next, translator) if translates else None,
        )

        async def lead() -> None:
            with health.polling():
                await poll(bot, store, intake, worker.wake, health.polled)

        log.info("Serving @%s. %s", bot.username, describe_mode(settings))
        working = asyncio.create_task(worker.run(stop))
        working.add_done_callback(lambda _: stop.set())
        menu = asyncio.create_task(publish_menus(bot, settings))
        try:
            await _until(stop, while_leading(store, lead))
        finally:
            stop.set()
            menu.cancel()
            await working
        log.info("Stopped.")


def _report_unsent(desk: Desk, tx: Transaction, chat: str, entry: Entry) -> None:
    # Alerts are queued under no chat. An alert about a failed alert would fail too, without end.
    if about := chat.removeprefix(STAFF_SIDE):
        desk.notifier.alert(tx, desk.translate_for_staff("alert_set_aside", chat=about, entry=entry.id))


def _jobs(settings: Settings, store: Store, parts: Parts, health: Health) -> list[Job]:
    desk, models = parts.answerer.desk, parts.models

    async def probe() -> None:
        if models and await models.probe():
            await store.write(partial(alerts.model_back, desk))

    jobs = [
        Job(partial(store.write, partial(follow_up, desk)), 2),
        Job(partial(send_due_notices, store, desk), 1),
        Job(probe, 1),
        Job(parts.searcher.catch_up, 2),
        Job(partial(refresh_due, store), 60),
        Job(ClockSteps(store).correct, 1),
        Job(partial(purge_deleted, store, settings.timezone), 5),
        Job(partial(store.write, delete_expired), 600),
        *backup_jobs(settings, store, partial(alerts.backup_failed, desk)),
    ]
    if parts.store_client:
        sync = SyncJob(store, parts.store_client, settings, partial(alerts.sync_reported, desk))
        jobs.append(Job(sync.run_if_due, sync.check_seconds))
    if settings.health_port:
        jobs.append(Job(health.watch_queues, 5))
    if settings.retention_days:
        jobs.append(Job(partial(erase_idle, store, settings.retention_days), 3600))
    return jobs


async def _until(stop: asyncio.Event, work: Coroutine[object, object, None]) -> None:
    """Run the work to its end, or cancel it when `stop` is set."""
    task, stopping = asyncio.create_task(work), asyncio.create_task(stop.wait())
    await asyncio.wait([task, stopping], return_when=asyncio.FIRST_COMPLETED)
    stopping.cancel()
    task.cancel()
    await asyncio.wait([task])
    if not task.cancelled():
        task.result()


def run_terminal(settings: Settings, store: Store, chat: str, *, show_prompt: bool) -> None:
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        try:
            parts = runner.run(stack.enter_async_context(open_parts(settings, store)))
            runner.run(parts.searcher.catch_up())
            Terminal(parts.answerer, parts.catch_up, chat, show_prompt).converse(runner)
        finally:
            runner.run(stack.aclose())
