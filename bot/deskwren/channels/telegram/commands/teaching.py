"""`/teach` and `/suggestions`. Only admins teach, and staff propose."""

import asyncio

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.uploads import caption_options, last_value
from deskwren.channels.telegram.outbound.outbox import buttons
from deskwren.teaching import answers, approval
from deskwren.teaching.drafts import Skip
from deskwren.teaching.older_figures import describe_older_figures
from deskwren.teaching.private_details import PrivateDetails
from deskwren.teaching.suggester import Suggester
from deskwren_storage.repositories.desk.callbacks import CallbackToken
from deskwren_storage.repositories.knowledge.suggestions import Suggestion, SuggestionState
from deskwren_storage.store import Transaction

SUGGESTION = "suggestion"
_BUTTON_SECONDS = 30 * 24 * 3600
_MOST_CALLS = 10
_MOST_SHOWN = 5
_DELIVERY_CHECKS, _CHECK_SECONDS = 50, 0.1


async def teach(ctx: UpdateContext) -> None:
    def read(tx: Transaction) -> tuple[PrivateDetails | None, str]:
        private = _suggester(ctx).private_details(tx, ctx.about) if ctx.about else None
        text = caption_options(ctx, "until")[0]
        return private, describe_older_figures(tx, text, ctx.language) if ctx.by_admin else ""

    if not (ctx.about or ctx.by_admin):
        await ctx.reply(ctx.translate("teach_in_topic"))
    elif ctx.about and (not ctx.argument or answers.is_one_word(ctx.argument)):
        await _teach_exchange(ctx)
    else:
        await _teach_text(ctx, *await ctx.services.store.read(read))


@transactional
def _teach_text(ctx: UpdateContext, tx: Transaction, private: PrivateDetails | None, older: str) -> None:
    text, options = caption_options(ctx, "until")
    zone = ctx.services.settings.timezone
    try:
        taught = answers.read_answer(
            tx, text, last_value(options, "until"), ctx.services.settings, ctx.language
        )
    except answers.CannotTeach as error:
        ctx.answer(tx, str(error))
        return
    if private and (found := private.found_in(taught.text)):
        ctx.answer_fixed(tx, "teach_private", details=ctx.translate("list_separator").join(found))
    elif ctx.by_admin:
        said = answers.describe_taught(answers.teach(tx, taught, zone), taught, zone, ctx.language)
        ctx.answer(tx, f"{said}\n\n{older}".strip())
    elif tx.chats.exists(ctx.about):
        draft = Suggestion(
            ctx.about, taught.question, taught.answer, answers.today_in(tx, zone), taught.last_day
        )
        _propose(ctx, tx, tx.suggestions.add(ctx.about, draft))


async def _teach_exchange(ctx: UpdateContext) -> None:
    store, suggester = ctx.services.store, _suggester(ctx)
    # Staff's answer joins the transcript only once it is delivered, and /teach may come right behind it.
    for _ in range(_DELIVERY_CHECKS):
        if not await store.read(lambda tx: tx.outbox.waiting(ctx.about)):
            break
        await asyncio.sleep(_CHECK_SECONDS)
    outcome = await suggester.review_one(ctx.about, ctx.incoming.replied_to.get("text", ""))

    def answer(tx: Transaction) -> None:
        notes = suggester.cost() if suggester.report.calls else []
        if suggester.report.failure:
            notes.append(ctx.translate("teach_word_for_word"))
        if isinstance(outcome, Suggestion):
            if waiting := approval.pending(tx, outcome.id):
                _propose(ctx, tx, waiting, *notes)
        elif outcome is None:
            ctx.answer_fixed(tx, "teach_no_answer")
        else:
            ctx.answer_fixed(tx, "teach_known" if outcome is Skip.KNOWN else "teach_not_general")

    await ctx.commit(answer)


def _propose(ctx: UpdateContext, tx: Transaction, suggestion: Suggestion, *notes: str) -> None:
    _show(ctx, tx, suggestion, *notes, ctx.translate("suggestion_waits"))
    if not ctx.by_admin:
        ctx.services.desk.notifier.alert(tx, ctx.translate("alert_proposed"))


async def suggestions(ctx: UpdateContext) -> None:
    suggester = _suggester(ctx)
    await suggester.review_all(_MOST_CALLS)

    def answer(tx: Transaction) -> None:
        waiting = tx.suggestions.in_state(SuggestionState.PENDING)
        count = ctx.translate("suggestions_waiting", count=len(waiting), shown=len(waiting[:_MOST_SHOWN]))
        lines = [
            suggester.report.failure,
            *suggester.summary(),
            count if waiting else ctx.translate("suggestions_none"),
        ]
        ctx.answer(tx, "\n".join(filter(None, lines)))
        for suggestion in waiting[:_MOST_SHOWN]:
            _show(ctx, tx, suggestion)

    await ctx.commit(answer)


def _show(ctx: UpdateContext, tx: Transaction, suggestion: Suggestion, *notes: str) -> None:
    callback = tx.callbacks.make(SUGGESTION, suggestion.chat, {"id": suggestion.id}, _BUTTON_SECONDS)
    labels = {"approve": ctx.translate("suggestion_approve"), "dismiss": ctx.translate("suggestion_dismiss")}
    text = "\n".join([approval.describe_suggestion(suggestion, ctx.language), "", *notes]).strip()
    ctx.answer(tx, text, buttons(callback, labels), about=[suggestion.chat])


async def decide(ctx: UpdateContext, callback: CallbackToken, choice: str) -> None:
    def read(tx: Transaction) -> str:
        found = approval.pending(tx, callback.payload["id"]) if choice == "approve" else None
        return describe_older_figures(tx, f"{found.question}\n{found.answer}", ctx.language) if found else ""

    await _decide(ctx, callback, choice, await ctx.services.store.read(read))


@transactional
def _decide(ctx: UpdateContext, tx: Transaction, callback: CallbackToken, choice: str, older: str) -> None:
    """Two admins can press at the same moment, each in their own chat, and only one finds it pending."""
    if not ctx.by_admin:
        ctx.answer_fixed(tx, "suggestion_waits")
        return
    suggestion = approval.pending(tx, callback.payload["id"])
    ctx.end_callback(tx, callback)
    if suggestion is None:
        ctx.answer_fixed(tx, "stale_button")
    elif choice == "approve":
        ctx.answer(tx, approval.approve(tx, suggestion, ctx.services.settings.timezone, ctx.language, older))
    elif choice == "dismiss":
        ctx.answer(tx, approval.dismiss(tx, suggestion, ctx.language))


def _suggester(ctx: UpdateContext) -> Suggester:
    return Suggester(ctx.services.store, ctx.services.settings, ctx.services.model, ctx.language)
