"""Commands for the shop's catalogue."""

from pathlib import Path
from typing import Annotated

import typer

from deskwren.cli.common import open_shop
from deskwren.cli.knowledge import finish_load, print_search
from deskwren.errors import DeskwrenError
from deskwren.knowledge.products.loader import load_products
from deskwren.knowledge.products.saving import restore_from_files
from deskwren.text.plurals import counted
from deskwren_storage.repositories.knowledge.articles import ArticleKind
from deskwren_storage.slices import Slices

app = typer.Typer(help="Load and search the shop's products.", no_args_is_help=True)

_NONE_YET = "There are no products yet: add some with `deskwren products load FILE`."


@app.command()
def load(
    file: Annotated[Path, typer.Argument(help="A store's export or a table of products, as CSV or .xlsx.")],
    replace: Annotated[
        bool,
        typer.Option("--replace", help="Drop the products that the file lacks, but not a connected store's."),
    ] = False,
    shop_url: Annotated[
        str, typer.Option(help="The store's address, for links to an export's products.")
    ] = "",
    encoding: Annotated[
        str | None, typer.Option(help="The file's encoding, such as cp1250, if the detected one is wrong.")
    ] = None,
) -> None:
    """Add a file's products and update those already loaded. A failed load changes nothing."""
    with open_shop() as (settings, store):
        report = load_products(
            store,
            file,
            replace=replace,
            forget_store=replace and not settings.store_url,
            encoding=encoding,
            shop_url=shop_url,
            zone=settings.timezone,
        )
        finish_load(settings, store, report.lines())


@app.command()
def restore() -> None:
    """After leaving a store, drop its products and put back those from files that it had overridden."""
    with open_shop() as (settings, store):
        if settings.store_url:
            raise DeskwrenError(
                "A store is still connected, and its next sync would undo this: "
                "remove DESKWREN_SHOPIFY_URL or DESKWREN_WOOCOMMERCE_URL first."
            )
        dropped, restored = restore_from_files(Slices(store))
        line = f"Restored {counted(restored, 'product')} from files, and dropped {dropped:,} from the store."
        finish_load(settings, store, [line])


@app.command()
def search(
    question: Annotated[list[str], typer.Argument(help="A question, or - to read one from each input line.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON array for each question.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most products to list.")] = 5,
) -> None:
    """List the products that best match a question."""
    print_search(ArticleKind.PRODUCT, question, limit, _NONE_YET, as_json=as_json)
