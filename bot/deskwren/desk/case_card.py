"""The case card: all that a colleague needs in order to step in, in one message."""

from dataclasses import replace

from deskwren.config.settings import Settings
from deskwren.desk.case_subject import own_words
from deskwren.desk.order_wording import order_summary
from deskwren.desk.times import when
from deskwren.knowledge.orders import verified_orders
from deskwren.memory.facts.display import fact_lines
from deskwren.memory.service import current_facts
from deskwren.text.sanitize import one_line, quoted, without_bidi
from deskwren.text.splitting import head, utf16_length
from deskwren_prompts import translate
from deskwren_storage.records import Kind, Mark, Message
from deskwren_storage.repositories.desk.cases import Case, Reason
from deskwren_storage.repositories.desk.requests import Request, RequestState
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Transaction

LAST_MESSAGES = 8


def case_card(tx: Transaction, chat: str, settings: Settings) -> str:
    """Each section has a share of Telegram's 4,096 characters, so that none can crowd out another."""
    language, zone = settings.staff_language, settings.timezone
    owed = [f"{when(promise.due_at, zone, language)}: {promise.text}" for promise in tx.promises.owed(chat)]
    owed[:0] = [request_line(one, language) for one in tx.requests.of(chat, RequestState.OPEN)]
    lately = tx.messages.last(chat, LAST_MESSAGES)
    sections = (
        ("card_facts", fact_lines(current_facts(tx, chat, most=8), language), 500),
        ("card_summary", [tx.summaries.get(chat).text], 500),
        ("card_orders", [order_summary(order, zone, language) for order in verified_orders(tx, chat)], 500),
        ("card_owed", owed, 400),
        (
            "card_edits",
            [translate(language, "edit_line", text=_cut(text, 100)) for text in tx.revisions.latest(chat, 3)],
            300,
        ),
        ("card_messages", [spoken_line(_shortened(message), language) for message in lately], 1400),
    )
    blocks = [
        translate(language, title) + "\n" + _cut("\n".join(map(one_line, lines)), room)
        for title, lines, room in sections
        if any(lines)
    ]
    case = tx.cases.latest(chat)
    heading = [title_of(tx, chat), *([_status_lines(tx, case, language)] if case else [])]
    return without_bidi("\n\n".join(["\n".join(heading), *blocks]))


def title_of(tx: Transaction, chat: str) -> str:
    """What staff call a chat. The id is always there, as a customer can take any name."""
    name = _label(_name_of(tx, chat), 60)
    return f"{name} · {_cut(chat, 60)}" if name else _cut(chat, 120)


def topic_name(tx: Transaction, chat: str, settings: Settings) -> str:
    """The customer and the problem of their latest case, within Telegram's 128 characters."""
    case = tx.cases.latest(chat)
    if case is None:
        return title_of(tx, chat)
    parts = _label(_name_of(tx, chat), 30), _label(case.about or own_words(tx, case), 60)
    urgent = translate(settings.staff_language, "case_urgent") if case.urgent and not case.closed_at else ""
    words = f"{urgent} {': '.join(filter(None, parts))}".strip()
    chat_id = _cut(chat, 60)
    return f"{_cut(words, 125 - utf16_length(chat_id))} · {chat_id}" if words else title_of(tx, chat)


def staff_name(name: str) -> str:
    """A colleague's display name as it is stored and shown."""
    return _label(name, 40)


def _name_of(tx: Transaction, chat: str) -> str:
    stated = (fact.value for fact in current_facts(tx, chat, most=1) if fact.kind is Kind.NAME)
    return next(stated, tx.contacts.get(chat).name)


def _label(text: str, limit: int) -> str:
    return _cut("".join(filter(str.isprintable, one_line(text))).strip(), limit)


def request_line(request: Request, language: str) -> str:
    """The customer confirms the same line that staff get, each in their own language."""
    line = translate(language, f"request_{request.kind}", number=request.number)
    return (
        translate(language, "labelled", label=line, value=f"“{request.detail}”") if request.detail else line
    )


def spoken_line(message: Message, language: str) -> str:
    speaker = "bot" if Mark.AUTOMATIC in message.marks else message.role.value
    text = (
        translate(language, "forwarded", text=message.text)
        if Mark.FORWARDED in message.marks
        else message.text
    )
    label = translate(language, f"speaker_{speaker}")
    # The name follows the role, so that no name can pass for the customer or the bot.
    label = f"{label} ({staff_name(message.author)})" if message.author else label
    return translate(language, "labelled", label=label, value=quoted(text))


def _status_lines(tx: Transaction, case: Case, language: str) -> str:
    if case.closed_at:
        state = "resolved" if case.resolved else "idle"
    else:
        state = "waiting" if case.waiting else "taken"
        state = state if case.silent or tx.state.get(SHOP, "paused") else "flagged"
    line = translate(
        language, "card_case", number=case.id, reason=translate(language, f"reason_{case.reason}")
    )
    rating = f" {'★' * case.rating}" if case.rating else ""
    urgent = (
        f"{translate(language, 'case_urgent')} " if case.urgent and case.reason is not Reason.URGENT else ""
    )
    subject = case.about or _label(own_words(tx, case), 120)
    lines = (
        line,
        subject and translate(language, "card_about" if case.about else "card_own_words", about=subject),
        f"{urgent}{translate(language, f'case_{state}')}{rating}",
        case.owner and translate(language, "card_owner", name=case.owner),
    )
    return "\n".join(filter(None, lines))


def _shortened(message: Message) -> Message:
    return replace(message, text=_cut(one_line(message.text), 165))


def _cut(text: str, limit: int) -> str:
    return text if utf16_length(text) <= limit else head(text[:limit], limit - 1, utf16_length).rstrip() + "…"
