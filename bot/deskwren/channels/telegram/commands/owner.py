"""The commands with which admins run the shop."""

from datetime import timedelta

from deskwren.channels.telegram.commands import customer
from deskwren.channels.telegram.visit import Visit, at_once
from deskwren.desk.card import card, title_of
from deskwren.desk.stats import figures, report
from deskwren.desk.wording import how_long
from deskwren.memory.finding import find_chats, who_is
from deskwren.text import one_line
from deskwren_storage.store import Transaction

_LISTED = 20
_STATS_DAYS = 7


@at_once
def chats(visit: Visit, tx: Transaction) -> None:
    cases = tx.cases.all_open()
    sections = {
        "chats_waiting": [(case.chat, case.opened_at) for case in cases if case.waiting],
        "chats_with_staff": [(case.chat, case.opened_at) for case in cases if not case.waiting],
        "chats_recent": tx.contacts.latest(_LISTED),
    }
    blocks = [
        "\n".join(
            [
                visit.words(title, count=len(listed)),
                *(f"{title_of(tx, chat)} ({how_long(tx.now - since)})" for chat, since in listed[:_LISTED]),
            ]
        )
        for title, listed in sections.items()
        if listed
    ]
    shown = [chat for listed in sections.values() for chat, _ in listed[:_LISTED]]
    visit.answer(tx, "\n\n".join(blocks) or visit.words("chats_none"), about=shown)


@at_once
def find(visit: Visit, tx: Transaction) -> None:
    found = find_chats(tx, visit.argument)[:_LISTED]
    lines = [one_line(f"{chat}: {who_is(tx, chat)[:300]}") for chat in found]
    visit.answer(tx, "\n".join(lines) or visit.words("find_none"), about=found)


async def memory(visit: Visit) -> None:
    """With no chat named, an admin sees what any customer would."""
    await (_memory_of(visit) if visit.argument else customer.memory(visit))


@at_once
def _memory_of(visit: Visit, tx: Transaction) -> None:
    if tx.chats.exists(visit.argument):
        visit.answer(tx, card(tx, visit.argument, visit.shop.settings), about=[visit.argument])
    else:
        visit.tell(tx, "no_such_chat", chat=visit.argument)


@at_once
def take(visit: Visit, tx: Transaction) -> None:
    if not visit.argument:
        visit.tell(tx, "take_usage")
    elif tx.chats.exists(visit.argument):
        visit.shop.desk.take(tx, visit.argument)
        visit.tell(tx, "taken", chat=title_of(tx, visit.argument))
    else:
        visit.tell(tx, "no_such_chat", chat=visit.argument)


@at_once
def pause(visit: Visit, tx: Transaction) -> None:
    visit.shop.desk.pause(tx)
    visit.tell(tx, "pause_done")


@at_once
def resume(visit: Visit, tx: Transaction) -> None:
    visit.shop.desk.resume(tx)
    visit.tell(tx, "resume_done")


async def stats(visit: Visit) -> None:
    days = (
        max(int(visit.argument), 1) if visit.argument.isdecimal() and len(visit.argument) < 5 else _STATS_DAYS
    )
    found = await visit.shop.store.read(lambda tx: figures(tx, timedelta(days=days)))
    await visit.reply(report(found, visit.language))
