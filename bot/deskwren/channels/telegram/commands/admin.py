"""The commands with which admins run the shop."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

from deskwren.channels.telegram.commands import customer
from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.uploads import caption_options, document_of, last_value, work_on
from deskwren.desk.bans import is_banned
from deskwren.desk.case_card import case_card, title_of, topic_name
from deskwren.desk.stats import figures, report
from deskwren.desk.times import how_long
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.orders import load_orders
from deskwren.knowledge.products.loader import load_products
from deskwren.knowledge.search.fit import describe_fit
from deskwren.memory.search_chats import find_chats, who_is
from deskwren.text.normalize import fold
from deskwren.text.sanitize import one_line
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

_LISTED = 20
_STATS_DAYS = 7


@transactional
def chats(ctx: UpdateContext, tx: Transaction) -> None:
    cases = tx.cases.all_open()
    sections = {
        "chats_waiting": [(case.chat, case.opened_at) for case in cases if case.waiting],
        "chats_with_staff": [(case.chat, case.opened_at) for case in cases if not case.waiting],
        "chats_recent": tx.contacts.latest(_LISTED),
    }
    with_case = {case.chat for case in cases}

    def name(chat: str) -> str:
        return topic_name(tx, chat, ctx.services.settings) if chat in with_case else title_of(tx, chat)

    blocks = [
        "\n".join(
            [
                ctx.translate(title, count=len(listed)),
                *(f"{name(chat)} ({how_long(tx.now - since)})" for chat, since in listed[:_LISTED]),
            ]
        )
        for title, listed in sections.items()
        if listed
    ]
    shown = [chat for listed in sections.values() for chat, _ in listed[:_LISTED]]
    ctx.answer(tx, "\n\n".join(blocks) or ctx.translate("chats_none"), about=shown)


@transactional
def find(ctx: UpdateContext, tx: Transaction) -> None:
    """A customer who has stated no name is known to staff by their account's, so that is searched too."""
    wanted = set(fold(ctx.argument).split())
    by_account = [chat for chat, name in tx.contacts.names() if wanted and wanted <= set(fold(name).split())]
    found = list(dict.fromkeys([*find_chats(tx, ctx.argument), *by_account]))[:_LISTED]
    lines = []
    for chat in found:
        known = [tx.contacts.get(chat).name if chat in by_account else "", who_is(tx, chat)]
        lines.append(one_line(f"{chat}: {', '.join(dict.fromkeys(filter(None, known)))[:300]}"))
    ctx.answer(tx, "\n".join(lines) or ctx.translate("find_none"), about=found)


async def memory(ctx: UpdateContext) -> None:
    """With no chat named, an admin sees what any customer would."""
    chat = ctx.argument or ctx.about
    await (_memory_of(ctx, chat) if chat else customer.memory(ctx))


@transactional
def _memory_of(ctx: UpdateContext, tx: Transaction, chat: str) -> None:
    if tx.chats.exists(chat):
        ctx.answer(tx, case_card(tx, chat, ctx.services.settings), about=[chat])
    else:
        ctx.answer_fixed(tx, "no_such_chat", chat=chat)


@transactional
def point_to_command_line(ctx: UpdateContext, tx: Transaction) -> None:
    ctx.answer_fixed(tx, "own_chat_only")


@transactional
def take(ctx: UpdateContext, tx: Transaction) -> None:
    chat = ctx.argument or ctx.about
    if not chat:
        ctx.answer_fixed(tx, "take_usage")
    elif is_banned(tx, chat):
        ctx.answer_fixed(tx, "staff_is_banned")
    elif tx.chats.exists(chat):
        ctx.services.desk.take(tx, chat)
        ctx.answer_fixed(tx, "taken", chat=title_of(tx, chat))
    else:
        ctx.answer_fixed(tx, "no_such_chat", chat=chat)


@transactional
def pause(ctx: UpdateContext, tx: Transaction) -> None:
    ctx.services.desk.pause(tx)
    ctx.answer_fixed(tx, "pause_done")


@transactional
def resume(ctx: UpdateContext, tx: Transaction) -> None:
    ctx.services.desk.resume(tx)
    ctx.answer_fixed(tx, "resume_done")


async def stats(ctx: UpdateContext) -> None:
    days = max(int(ctx.argument), 1) if ctx.argument.isdecimal() and len(ctx.argument) < 5 else _STATS_DAYS
    found = await ctx.services.store.read(lambda tx: figures(tx, timedelta(days=days), ctx.services.settings))
    await ctx.reply(report(found, ctx.language))


@transactional
def retry(ctx: UpdateContext, tx: Transaction) -> None:
    ctx.answer_fixed(tx, "retried", count=tx.inbox.retry_dead_letters() + tx.outbox.retry_dead_letters())


async def orders(ctx: UpdateContext) -> None:
    def load(encoding: str | None, path: Path, slices: Slices) -> list[str]:
        store, settings = ctx.services.store, ctx.services.settings
        return load_orders(store, path, settings, encoding=encoding, slices=slices).lines()

    await _load(ctx, "orders", "load", load)


async def products(ctx: UpdateContext) -> None:
    def load(encoding: str | None, path: Path, slices: Slices) -> list[str]:
        store, settings = ctx.services.store, ctx.services.settings
        report = load_products(store, path, encoding=encoding, zone=settings.timezone, slices=slices)
        return [*report.lines(), describe_fit(settings, store).text]

    await _load(ctx, "products", "load", load)


async def articles(ctx: UpdateContext) -> None:
    documents = last_value(caption_options(ctx, "encoding", "documents")[1], "documents") is not None

    def load(encoding: str | None, path: Path, slices: Slices) -> list[str]:
        store = ctx.services.store
        report = add_articles(store, [path], encoding=encoding, slices=slices, documents=documents)
        return [*report.lines(), describe_fit(ctx.services.settings, store).text]

    await _load(ctx, "articles", "add", load)


async def _load(
    ctx: UpdateContext, name: str, verb: str, load: Callable[[str | None, Path, Slices], list[str]]
) -> None:
    _, options = caption_options(ctx, "encoding", "documents")
    encoding = last_value(options, "encoding")
    outcome = ctx.translate("load_usage", command=f"/{name}")
    if (document := document_of(ctx)) and encoding != "":
        try:
            outcome = await work_on(ctx, document, partial(load, encoding), f"deskwren {name} {verb} FILE")
        except DeskwrenError as error:
            outcome = str(error)
    await ctx.reply(outcome)
