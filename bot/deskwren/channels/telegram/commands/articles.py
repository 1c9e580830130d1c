"""`/articles`: loading a file, and listing and removing what the bot answers from."""

import asyncio
from collections import defaultdict

from deskwren.channels.telegram.commands import admin
from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.commands.uploads import document_of
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles import remove_articles
from deskwren.knowledge.articles.discover import source_name
from deskwren.knowledge.site.loader import remove_addresses
from deskwren.teaching.answers import title_with_end
from deskwren.text.splitting import head
from deskwren_storage.repositories.knowledge.articles import Listed

_MOST_FILES = 40
_LONGEST_SOURCE = 200


async def articles(ctx: UpdateContext) -> None:
    verb, rest = [*ctx.argument.split(maxsplit=1), "", ""][:2]
    if verb.lower() == "list":
        await ctx.reply(_listing(ctx, await ctx.services.store.read(lambda tx: tx.articles.listed())))
    elif verb.lower() == "remove" and rest:
        await ctx.reply(await _remove(ctx, source_name(rest)))
    elif document_of(ctx):
        await admin.articles(ctx)
    else:
        usage = ctx.translate("load_usage", command="/articles")
        await ctx.reply(f"{usage}\n{ctx.translate('articles_usage')}")


def _listing(ctx: UpdateContext, listed: list[Listed]) -> str:
    """Every taught answer, the latest first, and then a line for each file or page."""
    lines = [f"{one.source} · {title_with_end(one, ctx.language)}" for one in listed[::-1] if one.taught_on]
    titles = defaultdict[str, list[str]](list)
    for one in listed:
        if not one.taught_on:
            titles[one.source].append(one.title)
    for source, (first, *others) in list(titles.items())[:_MOST_FILES]:
        lines.append(f"{source} · {first}" + (f" (+{len(others):,})" if others else ""))
    if len(titles) > _MOST_FILES:
        lines.append(ctx.translate("why_more", count=len(titles) - _MOST_FILES))
    if not lines:
        return ctx.translate("articles_none")
    return "\n".join([*lines, "", ctx.translate("articles_usage")])


async def _remove(ctx: UpdateContext, typed: str) -> str:
    store = ctx.services.store
    sources = {one.source for one in await store.read(lambda tx: tx.articles.listed())}
    # A phone begins a word with a capital.
    source = typed if typed in sources else next((one for one in sources if one == typed.lower()), typed)
    try:
        await asyncio.to_thread(remove_addresses if "://" in source else remove_articles, store, [source])
    except DeskwrenError:
        return ctx.translate("articles_no_such_source", source=head(source, _LONGEST_SOURCE))
    return ctx.translate("articles_removed", source=source)
