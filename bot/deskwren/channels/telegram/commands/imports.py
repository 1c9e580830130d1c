"""`/import-transcript`: a preview, any question that the file leaves open, then the import."""

from pathlib import Path

from deskwren.channels.telegram.commands.context import UpdateContext
from deskwren.channels.telegram.commands.uploads import (
    Options,
    caption_options,
    document_of,
    last_value,
    work_on,
)
from deskwren.channels.telegram.outbound.outbox import Keyboard, buttons
from deskwren.errors import DeskwrenError
from deskwren.transcripts.errors import Unclear
from deskwren.transcripts.importer import Importer, ImportOptions, named_columns, named_date_order
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.queues.entries import Payload
from deskwren_storage.slices import Slices
from deskwren_storage.store import Transaction

CONFIRM = "import"
QUESTION = "import_question"
_CALLBACK_SECONDS = 24 * 3600
_MOST_CHOICES = 12


async def import_transcript(ctx: UpdateContext) -> None:
    stray, flags = caption_options(ctx, "chat", "agent", "date-order", "columns", "encoding")
    document = document_of(ctx)
    if document is None or stray or not all(value for _, value in flags):
        await ctx.reply(ctx.translate("import_usage"))
        return
    await _preview(ctx, document, flags)


async def answer_question(ctx: UpdateContext, callback: CallbackToken, choice: str) -> None:
    """The admin has answered a question about the file."""
    asked = callback.payload
    if choice not in asked["choices"]:
        await ctx.commit(lambda tx: _end(ctx, tx, callback, ctx.translate("import_cancelled")))
        return
    await _preview(
        ctx, asked["document"], [*asked["flags"], (asked["option"], asked["choices"][choice])], callback
    )


async def confirm(ctx: UpdateContext, callback: CallbackToken, choice: str) -> None:
    outcome = ctx.translate("import_cancelled")
    if choice == "yes":
        try:
            table = await _run(ctx, callback.payload["document"], callback.payload["flags"], dry_run=False)
            outcome = f"{ctx.translate('import_done')}\n{table}"
        except DeskwrenError as error:
            outcome = str(error)
    await ctx.commit(lambda tx: _end(ctx, tx, callback, outcome))


async def _preview(
    ctx: UpdateContext, document: Payload, flags: Options, answered: CallbackToken | None = None
) -> None:
    payload: Payload = {"document": document, "flags": flags}
    purpose, labels = CONFIRM, {"yes": ctx.translate("confirm")}
    try:
        text = f"{ctx.translate('import_preview')}\n{await _run(ctx, document, flags, dry_run=True)}"
    except Unclear as unclear:
        labels = {str(number): choice for number, choice in enumerate(unclear.choices[:_MOST_CHOICES])}
        purpose, payload = QUESTION, payload | {"option": unclear.option, "choices": labels}
        text = f"{unclear}\n\n{ctx.translate('import_choose' if labels else 'import_ask_again')}"
    except DeskwrenError as error:
        text, labels = str(error), {}

    def show(tx: Transaction) -> None:
        if answered:
            ctx.end_callback(tx, answered)
        keyboard: Keyboard = ()
        if labels:
            callback = tx.callbacks.make(purpose, ctx.chat, payload, _CALLBACK_SECONDS)
            keyboard = buttons(
                callback, labels | {"no": ctx.translate("cancel")}, stacked=purpose == QUESTION
            )
        ctx.answer(tx, text, keyboard)

    await ctx.commit(show)


async def _run(ctx: UpdateContext, document: Payload, flags: Options, *, dry_run: bool) -> str:
    def given(option: str) -> list[str]:
        return [value for name, value in flags if name == option]

    options = ImportOptions(
        last_value(flags, "chat"),
        given("agent"),
        named_date_order(last_value(flags, "date_order")),
        named_columns(given("columns")),
        last_value(flags, "encoding"),
    )

    def work(path: Path, slices: Slices) -> list[str]:
        importer = Importer(ctx.services.store, ctx.services.settings)
        report = importer.run(
            [path], options, dry_run=dry_run, on_progress=lambda _: slices.raise_if_stopped()
        )
        return report.lines()

    return await work_on(ctx, document, work, "deskwren import-transcript FILE")


def _end(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, outcome: str) -> None:
    ctx.end_callback(tx, callback)
    ctx.answer(tx, outcome)
