"""Commands that show what is stored."""

import json
from dataclasses import asdict
from datetime import timedelta
from typing import Annotated

import typer

from deskwren.cli.common import open_shop, require_chat, tell
from deskwren.desk.stats import figures, report
from deskwren.errors import DeskwrenError
from deskwren.llm.tokens import TokenCounter
from deskwren.memory.search_chats import find_chats, who_is
from deskwren.memory.service import MemoryService, facts_of
from deskwren.memory.turns import as_lines
from deskwren.text.sanitize import one_line, printable
from deskwren.transcripts.export import export_chat
from deskwren_prompts import translate
from deskwren_storage.records import Fact
from deskwren_storage.repositories.desk.traces import KEPT_DAYS


def memory(chat: Annotated[str, typer.Argument(help="The chat's id.")]) -> None:
    """Show a chat's summary, facts and recent turns."""
    with open_shop() as (settings, store), store.reading() as tx:
        require_chat(tx, chat)
        context = MemoryService(settings, TokenCounter()).context(tx, chat)
        facts, edits = facts_of(tx, chat), tx.revisions.latest(chat, 20)
    sections = {
        "Summary": context.summary,
        "Facts": "\n".join(map(_describe, reversed(facts))),
        "Recent turns": as_lines(context.recent, authors=True),
    }
    if edits:
        sections["Before edits"] = "\n".join(edits)
    for title, text in sections.items():
        print(f"{title}\n  " + printable(text or "(none)").replace("\n", "\n  "))


def _describe(fact: Fact) -> str:
    standing = fact.note if fact.current else "not current"
    return f'{fact.kind}: {fact.value} ({standing})\n  "{one_line(fact.quote)}"'


def why(
    chat: Annotated[str, typer.Argument(help="The chat's id.")],
    as_json: Annotated[bool, typer.Option("--json", help="Write it as JSON.")] = False,
) -> None:
    """Show what the bot's last reply in a chat was made from."""
    from deskwren.turn.why import explain

    with open_shop() as (settings, store), store.reading() as tx:
        require_chat(tx, chat)
        found = explain(tx, chat)
    if found is None:
        raise DeskwrenError(translate(settings.staff_language, "why_none", days=KEPT_DAYS))
    if as_json:
        print(json.dumps(found.as_json(), ensure_ascii=False))
    else:
        print(printable(found.as_text(settings.staff_language, settings.timezone)))


def find(
    text: Annotated[list[str], typer.Argument(help="An order, email, phone or part of a name.")],
) -> None:
    """List the chats whose customer gave this order, email, phone or name."""
    with open_shop() as (_, store), store.reading() as tx:
        chats = find_chats(tx, " ".join(text))
        for chat in chats:
            print(printable(f"{chat}\t{who_is(tx, chat)}"))
    if not chats:
        tell("No chat has that order, email, phone or name.")


def export(
    chat: Annotated[str | None, typer.Argument(help="One chat's id; all chats if left out.")] = None,
) -> None:
    """Write chats as JSON Lines: summary, facts and every message."""
    with open_shop() as (_, store), store.reading() as tx:
        if chat is not None:
            require_chat(tx, chat)
        for each in tx.chats.ids() if chat is None else [chat]:
            print(json.dumps(export_chat(tx, each), ensure_ascii=False))


def stats(
    days: Annotated[int, typer.Option(min=1, max=9999, help="How far back to look.")] = 7,
    as_json: Annotated[bool, typer.Option("--json", help="Write the figures as JSON.")] = False,
) -> None:
    """Show chats, waiting times, ratings, tokens and the questions that found no article."""
    with open_shop() as (settings, store), store.reading() as tx:
        found = figures(tx, timedelta(days=days), settings)
    print(
        json.dumps(asdict(found), ensure_ascii=False)
        if as_json
        else printable(report(found, settings.staff_language))
    )
