"""`/import-transcript`: a preview, any question that the file leaves open, then the import."""

from pathlib import Path

from deskwren.channels.telegram.commands.uploads import (
    Checkpoint,
    Options,
    caption_options,
    document_of,
    last_value,
    without_folder,
    work_on,
)
from deskwren.channels.telegram.outgoing import Keyboard, buttons
from deskwren.channels.telegram.visit import Visit
from deskwren.errors import DeskwrenError
from deskwren.transcripts.flags import named_columns, named_date_order
from deskwren.transcripts.importer import Importer, ImportOptions
from deskwren.transcripts.problems import Unclear
from deskwren_storage.offers import Offer
from deskwren_storage.queues import Payload
from deskwren_storage.store import Transaction

CONFIRM = "import"
SETTLE = "import_question"
_OFFER_SECONDS = 24 * 3600
_MOST_CHOICES = 12


async def import_transcript(visit: Visit) -> None:
    stray, flags = caption_options(visit, "chat", "agent", "date-order", "columns", "encoding")
    document = document_of(visit)
    if document is None or stray or not all(value for _, value in flags):
        await visit.reply(visit.words("import_usage"))
        return
    await _preview(visit, document, flags)


async def settle(visit: Visit, offer: Offer, choice: str) -> None:
    """The admin has answered a question about the file."""
    asked = offer.payload
    if choice not in asked["choices"]:
        await visit.commit(lambda tx: _end(visit, tx, offer, visit.words("import_cancelled")))
        return
    await _preview(
        visit, asked["document"], [*asked["flags"], (asked["option"], asked["choices"][choice])], offer
    )


async def confirm(visit: Visit, offer: Offer, choice: str) -> None:
    outcome = visit.words("import_cancelled")
    if choice == "yes":
        try:
            table = await _run(visit, offer.payload["document"], offer.payload["flags"], dry_run=False)
            outcome = f"{visit.words('import_done')}\n{table}"
        except DeskwrenError as error:
            outcome = str(error)
    await visit.commit(lambda tx: _end(visit, tx, offer, outcome))


async def _preview(visit: Visit, document: Payload, flags: Options, answered: Offer | None = None) -> None:
    payload: Payload = {"document": document, "flags": flags}
    purpose, labels = CONFIRM, {"yes": visit.words("confirm")}
    try:
        text = f"{visit.words('import_preview')}\n{await _run(visit, document, flags, dry_run=True)}"
    except Unclear as unclear:
        labels = {str(number): choice for number, choice in enumerate(unclear.choices[:_MOST_CHOICES])}
        purpose, payload = SETTLE, payload | {"option": unclear.option, "choices": labels}
        text = f"{unclear}\n\n{visit.words('import_choose' if labels else 'import_ask_again')}"
    except DeskwrenError as error:
        text, labels = str(error), {}

    def show(tx: Transaction) -> None:
        if answered:
            visit.use_up(tx, answered)
        keyboard: Keyboard = ()
        if labels:
            offer = tx.offers.make(purpose, visit.chat, payload, _OFFER_SECONDS)
            keyboard = buttons(offer, labels | {"no": visit.words("cancel")}, stacked=purpose == SETTLE)
        visit.answer(tx, text, keyboard)

    await visit.commit(show)


async def _run(visit: Visit, document: Payload, flags: Options, *, dry_run: bool) -> str:
    def given(option: str) -> list[str]:
        return [value for name, value in flags if name == option]

    options = ImportOptions(
        last_value(flags, "chat"),
        given("agent"),
        named_date_order(last_value(flags, "date_order")),
        named_columns(given("columns")),
        last_value(flags, "encoding"),
    )

    def work(path: Path, checkpoint: Checkpoint) -> str:
        importer = Importer(visit.shop.store, visit.shop.settings)
        report = importer.run([path], options, dry_run=dry_run, on_progress=checkpoint)
        return without_folder("\n".join(report.lines()), path)

    return await work_on(visit, document, work, instead="deskwren import-transcript FILE")


def _end(visit: Visit, tx: Transaction, offer: Offer, outcome: str) -> None:
    visit.use_up(tx, offer)
    visit.answer(tx, outcome)
