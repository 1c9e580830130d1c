"""Saved replies: `/save`, `/say` and `/unsave`."""

import re

from deskwren.channels.telegram.commands.context import UpdateContext, transactional
from deskwren.channels.telegram.commands.staff import send
from deskwren.channels.telegram.outbound.outbox import Text, as_text
from deskwren.channels.telegram.staff_messages import stray_command
from deskwren.memory.service import current_facts
from deskwren.text.normalize import caseless
from deskwren.text.sanitize import one_line, without_bidi
from deskwren.text.splitting import head
from deskwren_storage.records import Kind
from deskwren_storage.store import Transaction

_LONGEST_NAME = 32
_NAME = re.compile(rf"[\w-]{{1,{_LONGEST_NAME}}}")
_PLACEHOLDER = re.compile(r"\{ ?(name|first_name|order) ?\}", re.IGNORECASE | re.ASCII)
_IN_BRACES = re.compile(r"\{[\w -]{1,30}\}")
_PREVIEW = 60


@transactional
def save(ctx: UpdateContext, tx: Transaction) -> None:
    written, text = [*ctx.argument.split(maxsplit=1), "", ""][:2]
    name = _name(written)
    if not (text and _NAME.fullmatch(name)):
        ctx.answer_fixed(tx, "staff_save_usage", most=_LONGEST_NAME)
        return
    if stray := stray_command(text):
        ctx.answer_fixed(tx, "staff_holds_command", command=stray)
        return
    old = tx.saved_replies.get(name)
    tx.saved_replies.save(name, text)
    lines = [ctx.translate("staff_saved" if old in (None, text) else "staff_saved_over", name=name, old=old)]
    if unknown := _IN_BRACES.search(_PLACEHOLDER.sub("", text)):
        lines.append(ctx.translate("staff_not_filled_in", text=unknown[0]))
    ctx.answer(tx, "\n".join(lines))


@transactional
def unsave(ctx: UpdateContext, tx: Transaction) -> None:
    if name := _name(ctx.argument):
        key = "staff_unsaved" if tx.saved_replies.delete(name) else "staff_no_such_reply"
        ctx.answer_fixed(tx, key, name=head(name, _PREVIEW))
    else:
        _list(ctx, tx)


@transactional
def say(ctx: UpdateContext, tx: Transaction) -> None:
    if parts := said(ctx, tx):
        send(ctx, tx, ctx.about, parts)


def said(ctx: UpdateContext, tx: Transaction) -> list[Text]:
    """What a `/say` sends. If it sends nothing, staff are told why."""
    name = _name(ctx.argument)
    if not name:
        _list(ctx, tx)
        return []
    saved = tx.saved_replies.get(name)
    if saved is None:
        ctx.answer_fixed(tx, "staff_no_such_reply", name=head(name, _PREVIEW))
        return []
    if not ctx.about:
        ctx.answer_fixed(tx, "staff_commands")
        return []
    values = _values(tx, ctx.about)
    if missing := [one.lower() for one in _PLACEHOLDER.findall(saved) if not values[one.lower()]]:
        kind = Kind.ORDER if missing[0] == "order" else Kind.NAME
        ctx.answer_fixed(tx, f"staff_say_needs_{kind}")
        return []
    text = _PLACEHOLDER.sub(lambda found: values[found[1].lower()], saved)
    # Staff see only their command, so they are shown what it became.
    return [Text(part.text, receipt=ctx.translate("staff_sent_as", text=part.text)) for part in as_text(text)]


def _list(ctx: UpdateContext, tx: Transaction) -> None:
    lines = [f"{name}: {head(one_line(text), _PREVIEW)}" for name, text in tx.saved_replies.all().items()]
    if lines:
        ctx.answer(tx, "\n".join([ctx.translate("staff_saved_replies"), *lines]))
    else:
        ctx.answer_fixed(tx, "staff_save_usage", most=_LONGEST_NAME)


def _name(written: str) -> str:
    return caseless(one_line(written)).rstrip(":：")


def _values(tx: Transaction, chat: str) -> dict[str, str]:
    """The name is the one on the card: as stated, or else that of the Telegram account if it has letters."""
    latest = {fact.kind: fact.value for fact in reversed(current_facts(tx, chat))}
    name = one_line(without_bidi(latest.get(Kind.NAME) or tx.contacts.get(chat).name))
    name = name if any(map(str.isalpha, name)) else ""
    return {"name": name, "first_name": name.partition(" ")[0], "order": latest.get(Kind.ORDER, "")}
