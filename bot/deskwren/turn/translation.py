"""Translating between staff and a customer: whether to, the model's call, and the check of its answer."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from deskwren.config.settings import Settings
from deskwren.language.detect import has_prose, is_short, likeliest
from deskwren.llm.model import Model, ModelError, PromptMessage
from deskwren.text.sanitize import as_record, storable
from deskwren.text.splitting import head
from deskwren.turn.limits import may_spend
from deskwren_prompts import LANGUAGES, fill, language_name, notice, prompt
from deskwren_storage.store import Store, Transaction

_MESSAGES_READ = 20
_LONGEST_SAMPLE = 300
_LONGEST_TRANSLATED = 8000
# The lookbehinds let each run of characters be tried once. Chinese leaves no space after a link.
_ADDRESS = re.compile(
    r"(?:https?://|www\.)[^\s<>\u2018-\u201f\u3000-\u9fff\uff00-\uffef]+"
    r"|(?<![\w.+-])[\w.+-]*+@\w[\w.-]*+|(?<![\w.-])(?:[\w-]++\.)+[a-z]{2,}\b(?:/[!-~]*)?|(?<![!-~])/[a-z_]+",
    re.ASCII,
)
_RUN = re.compile(r"[A-Za-z0-9]++(?:[_-][A-Za-z0-9]++)*+")
# "3rd", "5pm" and "30-day" are a number and a word, and the word may be translated.
_NUMBER_AND_WORD = re.compile(r"[\d-]+(?:[a-z]+|[AP]M)?(?:-[A-Z]?[a-z]+)*|[a-z]+-\d+")
_NUMBER_OR_SIGN = re.compile(r"\d++(?:[.,:/]\d++)*+|[%$£¥€₽₹₴₩₺]")
_CAPITALS = re.compile(r"\b[A-Z]{4,}\b", re.ASCII)


class Failure(StrEnum):
    """Why there is no translation. Each is the key of a message to staff."""

    MODEL = "untranslated_model"
    BUDGET = "untranslated_budget"
    CHANGED = "untranslated_changed"
    TOO_LONG = "untranslated_too_long"


@dataclass(frozen=True, slots=True)
class Language:
    codes: frozenset[str]
    """Several in a tie, and none for a language that has no words in any locale."""
    sample: str = ""
    """What the customer wrote in it."""

    @property
    def for_model(self) -> str:
        """Only our own languages are told apart well enough to be named. Others are shown by example."""
        if len(self.codes) == 1 and self.codes.issubset(LANGUAGES):
            return language_name(*self.codes)
        return (
            notice("language_of_sample") if self.sample else notice("language_of_code", code=min(self.codes))
        )


def customer_language(tx: Transaction, chat: str, staff_language: str) -> Language:
    """That of the latest whole sentence, so that "ok thanks" changes nothing."""
    lately = [one.text for one in reversed(tx.messages.last(chat, _MESSAGES_READ)) if one.by_customer]
    texts = sorted(filter(has_prose, lately), key=_says_little)
    shown = next((text for text in texts if likeliest(text) or not _says_little(text)), None)
    hint = (tx.contacts.get(chat).language or staff_language).partition("-")[0].lower()
    if shown is None:
        return Language(frozenset({hint if re.fullmatch("[a-z]{2,3}", hint) else staff_language}))
    codes = frozenset(likeliest(shown))
    return Language(codes & {hint} or codes, shown)


def foreign_to_staff(tx: Transaction, settings: Settings, chat: str, texts: Iterable[str]) -> str:
    """Those of a chat's texts that staff need translated, one on each line."""
    if not settings.translate:
        return ""
    own = settings.staff_language
    is_foreign_chat = own not in customer_language(tx, chat, own).codes
    return "\n".join(
        text
        for text in texts
        if has_prose(text) and own not in likeliest(text) and (is_foreign_chat or not _says_little(text))
    )


def is_foreign_to_customer(tx: Transaction, settings: Settings, chat: str, text: str) -> bool:
    """False also when staff have written it in the customer's language."""
    if not (settings.translate and has_prose(text)):
        return False
    own, written = settings.staff_language, likeliest(text)
    theirs = customer_language(tx, chat, own).codes
    return own not in theirs and not (written and written <= theirs and not is_short(text))


def _says_little(text: str) -> bool:
    """Whether it may be a name, or a word such as "ok" that every language borrows."""
    return is_short(text) and (text.istitle() or "".join(filter(str.isalpha, text)).isascii())


@dataclass(frozen=True, slots=True)
class Translator:
    store: Store
    settings: Settings
    model: Model | None

    async def translate(self, text: str, language: Language, *, by_staff: bool) -> str | Failure:
        """Makes at most one call, and records what it cost."""
        if len(text) > _LONGEST_TRANSLATED:
            return Failure.TOO_LONG
        if self.model is None:
            return Failure.MODEL
        if not await self.store.read(lambda tx: may_spend(self.settings, tx)):
            return Failure.BUDGET
        try:
            completion = await self.model.complete(_prompt(text, language))
        except ModelError:
            return Failure.MODEL
        await self.store.write(lambda tx: tx.usage.add("translation", completion.usage))
        translation = storable(completion.text).strip()
        if completion.cut_off or not translation:
            return Failure.MODEL
        return translation if keeps_details(text, translation, by_staff=by_staff) else Failure.CHANGED


def _prompt(text: str, language: Language) -> list[PromptMessage]:
    system = fill(prompt("translation"), language=language.for_model)
    if language.for_model == notice("language_of_sample"):
        system += f"\n\n{notice('sample')}{as_record(head(language.sample, _LONGEST_SAMPLE))}"
    return [PromptMessage("system", system), PromptMessage("user", text)]


def keeps_details(text: str, translation: str, *, by_staff: bool) -> bool:
    """Whether both have the same numbers, links and identifiers, so that none is changed, lost or added.

    Among staff's lower-case words, one in capitals is taken for a code. A customer's is more often shouting.
    """
    codes = _CAPITALS.findall(text) if by_staff and not text.isupper() else []
    return Counter(_details(text)) == Counter(_details(translation)) and all(
        one in translation for one in codes
    )


def _details(text: str) -> Iterator[str]:
    text = re.sub(r"\d", lambda digit: str(unicodedata.digit(digit[0])), text.replace("％", "%"))
    yield from (address.rstrip(".,;:!?)]»\"'") for address in _ADDRESS.findall(text))
    text = _ADDRESS.sub(" ", text)
    for run in _RUN.findall(text):
        if any(map(str.isdigit, run)) and not _NUMBER_AND_WORD.fullmatch(run):
            yield run
    yield from _NUMBER_OR_SIGN.findall(text)
