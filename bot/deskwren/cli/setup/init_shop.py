"""The step of `deskwren init` that asks about the shop: its name, time zone, hours and material."""

from pathlib import Path

from deskwren.cli.common import tell
from deskwren.cli.knowledge import finish_load
from deskwren.cli.setup.checks.settings import check_hours
from deskwren.cli.setup.questions import Answers, ask, heading
from deskwren.cli.sites import crawl_with_progress
from deskwren.errors import DeskwrenError
from deskwren.knowledge.articles import add_articles
from deskwren.knowledge.site.addresses import is_address
from deskwren.text.sanitize import printable
from deskwren_storage.errors import StorageError
from deskwren_storage.store import Store


def set_up_shop(answers: Answers) -> None:
    heading("The shop. Enter keeps what is in brackets.")
    settings = answers.settings
    hours = settings.hours.describe() if settings.hours.periods else "always open"
    for variable, question, check in (
        ("DESKWREN_SHOP_NAME", f"The shop's name [{settings.shop_name or 'none'}]", None),
        ("DESKWREN_TIMEZONE", f"Time zone, such as Europe/Berlin [{settings.timezone}]", None),
        ("DESKWREN_HOURS", f"Opening hours, such as 9am to 5pm weekdays, Sat 10-14 [{hours}]", check_hours),
    ):
        while (typed := ask(question)) and not answers.check_and_save({variable: typed}, check):
            pass
    heading("What the bot answers from: your FAQ, policies or product export.")
    while typed := ask("Material: a file, a folder or your site's address, or Enter to finish"):
        try:
            _load(answers, typed)
        except (DeskwrenError, StorageError) as error:
            tell(printable(str(error)))


def _load(answers: Answers, typed: str) -> None:
    settings = answers.settings
    with Store.open(settings.database_url) as store:
        if is_address(typed):
            report = crawl_with_progress(store, typed)
        else:
            # A terminal escapes the spaces in the path of a file that is dropped on it.
            path = typed if Path(typed).exists() else typed.replace("\\ ", " ")
            report = add_articles(store, [path]).lines()
        finish_load(settings, store, report)
