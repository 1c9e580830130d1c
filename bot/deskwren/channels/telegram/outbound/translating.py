"""Translating outbox entries before they are sent.

An entry with `to_translate` holds up its own queue until this step has rewritten it. The step has a pool of
its own, so a slow model takes no slot from other chats' turns or sends. It sends nothing, so a kill can
repeat only the model's call.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from deskwren.channels.telegram.outbound.outbox import (
    CAPTION_LIMIT,
    MESSAGE_LIMIT,
    STAFF_LIMIT,
    Correction,
    Media,
    OutboxOp,
    Text,
    queue,
    read_op,
)
from deskwren.config.settings import Settings
from deskwren.text.sanitize import QUOTE_MARK, quoted, without_bidi
from deskwren.text.splitting import pieces, utf16_length
from deskwren.turn.translation import Failure, Language, Translator, customer_language, is_foreign_to_customer
from deskwren_prompts import translate
from deskwren_storage.repositories.queues.claims import Claim
from deskwren_storage.store import Transaction


def for_customer(
    tx: Transaction, settings: Settings, chat: str, parts: Sequence[Text | Media]
) -> list[Text | Media]:
    """Staff's messages, with those marked that need translating."""
    return [
        replace(part, to_translate=part.unformatted)
        if is_foreign_to_customer(tx, settings, chat, part.unformatted)
        else part
        for part in parts
    ]


async def translate_next(translator: Translator, claim: Claim) -> None:
    store = translator.store
    entry = await store.read(lambda tx: tx.outbox.first_untranslated(claim.chat))
    if entry is None:
        return
    parts = await _translated(translator, claim.chat, read_op(entry.payload))

    def rewrite(tx: Transaction) -> None:
        tx.claims.require(claim)
        if parts:
            tx.outbox.translated(entry, parts[0].payload())
            queue(tx, claim.chat, parts[1:])
        else:
            tx.outbox.settle([entry])

    await store.write(rewrite)


async def _translated(translator: Translator, chat: str, op: OutboxOp) -> Sequence[OutboxOp]:
    """What is to be sent in the operation's place."""
    if isinstance(op, Correction):
        parts = [new for old in op.parts for new in await _translated(translator, chat, read_op(old))]
        return [replace(op, parts=[part.payload() for part in parts])]
    if not (isinstance(op, Text | Media) and op.to_translate):
        return [op]
    own = translator.settings.staff_language
    if not op.from_staff:
        result = await translator.translate(op.to_translate, Language(frozenset({own})), by_staff=False)
        return _beside(op, result, own)
    theirs = await translator.store.read(partial(customer_language, chat=chat, staff_language=own))
    return [_in_place(op, await translator.translate(op.to_translate, theirs, by_staff=True), own)]


def _in_place(op: Text | Media, result: str | Failure, staff_language: str) -> Text | Media:
    """The customer gets the translation alone. `said` stays as staff wrote it, and is what memory keeps."""
    original, op = op.to_translate, replace(op, to_translate="")
    if utf16_length(result) > (CAPTION_LIMIT if isinstance(op, Media) else MESSAGE_LIMIT):
        result = Failure.TOO_LONG
    if isinstance(result, Failure):
        cause = translate(staff_language, result)
        return replace(op, receipt=translate(staff_language, "staff_sent_untranslated", cause=cause))
    if result == original.strip():
        return op
    receipt = translate(staff_language, "staff_sent_as", text=quoted(result))
    return replace(op, text=result, entities=None, fallback=None, receipt=receipt)


def _beside(op: Text | Media, result: str | Failure, staff_language: str) -> list[Text | Media]:
    """Staff get the translation under the original. It is quoted, since a customer can steer its words."""
    if isinstance(result, Failure):
        line = translate(staff_language, "staff_untranslated", cause=translate(staff_language, result))
    elif result == op.to_translate.strip():
        line = ""
    else:
        line = translate(staff_language, "staff_translation", text=quoted(without_bidi(result)))
    op, text = replace(op, to_translate=""), f"{op.text.rstrip()}\n{line}".strip()
    if not text:
        return []
    first, *rest = pieces(text, STAFF_LIMIT, utf16_length)
    return [
        replace(op, text=first),
        *(Text(QUOTE_MARK + more, plain=True, private=op.private, about=op.about) for more in rest),
    ]
