"""Commands for the shop's articles."""

from typing import Annotated

import typer

from deskwren.cli import teaching
from deskwren.cli.common import open_shop, tell
from deskwren.cli.knowledge import finish_load, print_search
from deskwren.cli.sites import crawl_with_progress, describe_site
from deskwren.knowledge import articles
from deskwren.knowledge.site.addresses import is_address
from deskwren.knowledge.site.loader import remove_addresses
from deskwren.teaching.answers import title_with_end
from deskwren.text.sanitize import printable
from deskwren_prompts import DEFAULT_LANGUAGE
from deskwren_storage.repositories.knowledge.articles import ArticleKind

app = typer.Typer(help="Add, teach, list, remove and search the shop's articles.", no_args_is_help=True)

_NONE_YET = "There are no articles yet: add some with `deskwren articles add PATH`."


@app.command()
def add(
    paths: Annotated[
        list[str],
        typer.Argument(
            help="Markdown, text, HTML, CSV, PDF, Word or Excel files, folders or zips of them, "
            "or the address of a page or a sitemap."
        ),
    ],
    encoding: Annotated[
        str | None, typer.Option(help="The files' encoding, such as cp1250, if the detected one is wrong.")
    ] = None,
    documents: Annotated[
        bool, typer.Option("--documents", help="Also take the PDF, Word and Excel files of a folder or zip.")
    ] = False,
) -> None:
    """Load articles. Adding a file again replaces it; a failed load changes nothing."""
    with open_shop() as (settings, store):
        report: list[str] = []
        if files := [one for one in paths if not is_address(one)]:
            report = articles.add_articles(store, files, encoding=encoding, documents=documents).lines()
        for address in filter(is_address, paths):
            # What is already stored is reported first, since this address may fail.
            if report:
                print(printable("\n".join(report)), flush=True)
            report = crawl_with_progress(store, address)
        finish_load(settings, store, report)


@app.command("list")
def list_articles() -> None:
    """Show each article's source and title."""
    with open_shop() as (_, store), store.reading() as tx:
        listed, sites = tx.articles.listed(), tx.sites.listed()
    if not listed:
        tell(_NONE_YET)
    width = max((len(one.source) for one in listed), default=0)
    for one in listed:
        print(f"{one.source:{width}}  {title_with_end(one, DEFAULT_LANGUAGE)}")
    for site in sites:
        tell(describe_site(site))


@app.command()
def remove(sources: Annotated[list[str], typer.Argument(help="Sources, as `list` shows them.")]) -> None:
    """Remove the articles that came from these files, pages or sites."""
    with open_shop() as (_, store):
        # A saved page may be called www.example.com.html, so only a full address counts as one.
        if files := [one for one in sources if "://" not in one]:
            print(articles.remove_articles(store, files))
        if addresses := [one for one in sources if "://" in one]:
            print(remove_addresses(store, addresses))


@app.command()
def search(
    question: Annotated[list[str], typer.Argument(help="A question, or - to read one from each input line.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON array for each question.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most articles to list.")] = 5,
) -> None:
    """List the articles that best match a question, each with its best passage."""
    print_search(ArticleKind.ARTICLE, question, limit, _NONE_YET, as_json=as_json)


for command in (teaching.teach, teaching.suggest, teaching.approve, teaching.dismiss):
    app.command()(command)
