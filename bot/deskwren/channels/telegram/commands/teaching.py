"""`/teach`."""

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.uploads import caption_options, last_value
from deskwren.teaching import answers
from deskwren_storage.store import Transaction


@transactional
def teach(ctx: UpdateContext, tx: Transaction) -> None:
    text, options = caption_options(ctx, "until")
    zone = ctx.services.settings.timezone
    try:
        taught = answers.read_answer(tx, text, last_value(options, "until"), zone, ctx.language)
    except answers.CannotTeach as error:
        ctx.answer(tx, str(error))
        return
    ctx.answer(tx, answers.describe_taught(answers.teach(tx, taught, zone), taught, zone, ctx.language))
