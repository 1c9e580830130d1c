"""Commands for the shop's articles."""

from pathlib import Path
from typing import Annotated

import typer

from deskwren.cli.common import open_shop, tell
from deskwren.cli.knowledge import finish_load, print_search
from deskwren.knowledge import articles
from deskwren_storage.repositories.knowledge.articles import ArticleKind

app = typer.Typer(help="Add, list, remove and search the shop's articles.", no_args_is_help=True)

_NONE_YET = "There are no articles yet: add some with `deskwren articles add PATH`."


@app.command()
def add(
    paths: Annotated[
        list[Path],
        typer.Argument(
            help="Markdown, text, HTML, CSV, PDF, Word or Excel files, or folders or zips of them."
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
        report = articles.add_articles(store, paths, encoding=encoding, documents=documents)
        finish_load(settings, store, report.lines())


@app.command("list")
def list_articles() -> None:
    """Show each article's source and title."""
    with open_shop() as (_, store), store.reading() as tx:
        listed = tx.articles.listed()
    if not listed:
        tell(_NONE_YET)
    width = max((len(one.source) for one in listed), default=0)
    for one in listed:
        print(f"{one.source:{width}}  {one.title}")


@app.command()
def remove(sources: Annotated[list[str], typer.Argument(help="Sources, as `list` shows them.")]) -> None:
    """Remove the articles that came from these files."""
    with open_shop() as (_, store):
        print(articles.remove_articles(store, sources))


@app.command()
def search(
    question: Annotated[list[str], typer.Argument(help="A question, or - to read one from each input line.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON array for each question.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most articles to list.")] = 5,
) -> None:
    """List the articles that best match a question, each with its best passage."""
    print_search(ArticleKind.ARTICLE, question, limit, _NONE_YET, as_json=as_json)
