"""Drafting suggestions from what staff answered: in all past chats, or in one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from deskwren.config.settings import Settings
from deskwren.desk.stats import cost_line
from deskwren.desk.subjects import Subject, asked_in, by_subject, share_half, subject_of
from deskwren.knowledge.search.corpus import Corpus
from deskwren.llm.model import Model, ModelError
from deskwren.teaching.drafts import Material, Skip
from deskwren.teaching.exchanges import Exchange, exchanges_in
from deskwren.teaching.private_details import PrivateDetails, ShopText
from deskwren.text.sanitize import one_line
from deskwren.text.splitting import head
from deskwren.turn.limits import may_spend
from deskwren_prompts import translate
from deskwren_storage.repositories.knowledge.suggestions import Suggestion, SuggestionState
from deskwren_storage.store import Store, Transaction

_MOST_EXCHANGES = 2000
_TRIES_PER_SUBJECT = 3
_LONGEST_QUESTION = 600
_MESSAGES_OF_ONE_CHAT = 200


@dataclass(slots=True)
class Report:
    """The first five count exchanges."""

    drafted: int = 0
    repeats: int = 0
    known: int = 0
    unsuitable: int = 0
    left: int = 0
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    failure: str = ""
    """Why the model could not be asked, or asked again."""
    cut_short: int = 0
    """The calls that gave no text, or only a part."""


@dataclass(slots=True)
class Suggester:
    """Make one for each run."""

    store: Store
    settings: Settings
    model: Model | None
    language: str
    report: Report = field(default_factory=Report)
    _shop: tuple[Corpus, ShopText] | None = None

    async def review_all(self, most_calls: int, progress: Callable[[Report], None] = lambda _: None) -> None:
        """The commonest subjects go first. Each is committed by itself, so an interruption loses none."""
        subjects = await self.store.read(self._unreviewed_by_subject)
        self.report.left = sum(map(len, subjects))
        earlier = await self.store.read(_undecided_or_dismissed)
        for exchanges in subjects:
            # One exchange may be a special case, so the subject's next ones get a try too.
            for tries in range(1, min(len(exchanges), _TRIES_PER_SUBJECT) + 1):
                outcome = await self._outcome(exchanges[0], earlier, most_calls)
                if outcome is None:
                    break
                is_final = isinstance(outcome, Suggestion) or outcome is Skip.KNOWN
                settled = exchanges if is_final or tries == _TRIES_PER_SUBJECT else exchanges[:1]
                if (stored := await self._settle(settled, outcome)) and stored not in earlier:
                    earlier.append(stored)
                progress(self.report)
                if not (exchanges := exchanges[len(settled) :]):
                    break

    async def review_one(self, chat: str, quoted: str) -> Suggestion | Skip | None:
        """The exchange with the `quoted` message, or else the last. None if staff have not answered."""

        def read(tx: Transaction) -> tuple[Material | None, list[Suggestion]]:
            exchanges = list(exchanges_in(chat, tx.messages.last(chat, _MESSAGES_OF_ONE_CHAT)))
            named = [one for one in exchanges if _has_message(one, quoted)] or exchanges
            return self._material(tx, named[-1]) if named else None, tx.suggestions.of(chat)

        material, earlier = await self.store.read(read)
        if material is None:
            return None
        last = max(one.id for one in material.exchange.messages)
        for one in earlier:
            if one.last_message == last and one.state is SuggestionState.PENDING:
                return one
        outcome = Skip.KNOWN if material.is_known else await self._ask(material, ())
        if outcome is None or outcome in (Skip.UNFOUNDED, Skip.PRIVATE):
            outcome = material.word_for_word()
        stored = await self._settle([material.exchange], outcome, again=True)
        return outcome if isinstance(outcome, Skip) else stored

    def private_details(self, tx: Transaction, chat: str) -> PrivateDetails:
        return PrivateDetails(tx, chat, self._read_shop(tx)[1], self.settings.order_pattern)

    def summary(self) -> list[str]:
        report, language = self.report, self.language
        counts = {
            name: f"{getattr(report, name):,}" for name in ("drafted", "repeats", "known", "unsuitable")
        }
        lines = [translate(language, "suggest_report", **counts), *self.cost()]
        if report.cut_short:
            lines.append(translate(language, "suggest_no_text"))
        if report.left:
            lines.append(translate(language, "suggest_left", count=f"{report.left:,}"))
        return lines

    def cost(self) -> list[str]:
        report = self.report
        spent = {
            name: f"{getattr(report, name):,}" for name in ("calls", "prompt_tokens", "completion_tokens")
        }
        cost = self.settings.cost_of(report.prompt_tokens, report.completion_tokens)
        in_money = [] if cost is None else [cost_line(cost, self.language)]
        return [translate(self.language, "suggest_tokens", **spent), *in_money]

    def _unreviewed_by_subject(self, tx: Transaction) -> list[list[Exchange]]:
        """Within a subject, the latest answer comes first, as the likeliest to hold still."""

        def asked() -> Iterator[tuple[Exchange, str]]:
            for chat in tx.suggestions.chats_to_review():
                if exchanges := _unreviewed(tx, chat):
                    private = self.private_details(tx, chat)
                    yield from (
                        (one, private.without_values(head(one.question, _LONGEST_QUESTION)))
                        for one in exchanges
                    )

        latest = sorted(
            islice(asked(), _MOST_EXCHANGES), key=lambda one: one[0].by_staff[-1].place, reverse=True
        )
        subjects = [[one for one, _ in group] for group in by_subject(latest, lambda one: one[1], _are_same)]
        return sorted(subjects, key=lambda exchanges: -len({one.chat for one in exchanges}))

    async def _outcome(
        self, exchange: Exchange, earlier: Sequence[Suggestion], most_calls: int
    ) -> Suggestion | Skip | None:
        """None if that takes a call which cannot be made."""
        if repeated := _repeated(exchange.question, earlier):
            return repeated
        if self.report.calls >= most_calls or self.report.failure:
            return None
        material = await self.store.read(lambda tx: self._material(tx, exchange))
        if material.is_known:
            return Skip.KNOWN
        outcome = await self._ask(material, earlier)
        # The model words a question plainly, which can show it to be a repeat after all.
        if isinstance(outcome, Suggestion) and not outcome.id:
            return _repeated(outcome.question, earlier) or outcome
        return outcome

    async def _ask(self, material: Material, earlier: Sequence[Suggestion]) -> Suggestion | Skip | None:
        report = self.report
        if self.model is None:
            report.failure = translate(self.language, "suggest_no_model")
            return None
        if not await self.store.read(lambda tx: may_spend(self.settings, tx)):
            report.failure = translate(self.language, "suggest_budget")
            return None
        try:
            completion = await self.model.complete(material.prompt(earlier))
        except ModelError as error:
            report.failure = translate(self.language, "suggest_failed", cause=error)
            return None
        await self.store.write(lambda tx: tx.usage.add("suggestion", completion.usage))
        report.calls += 1
        report.prompt_tokens += completion.usage.prompt_tokens
        report.completion_tokens += completion.usage.completion_tokens
        if completion.cut_off or not completion.text.strip():
            report.cut_short += 1
            return None
        return material.from_model(completion.text, earlier)

    async def _settle(
        self, exchanges: Sequence[Exchange], outcome: Suggestion | Skip, *, again: bool = False
    ) -> Suggestion | None:
        """Store a new draft, and note the exchanges as reviewed. Return their suggestion."""

        def write(tx: Transaction) -> Suggestion | None:
            stored, first = None, exchanges[0]
            if isinstance(outcome, Suggestion) and outcome.id:
                stored = outcome
            elif isinstance(outcome, Suggestion):
                # During the call the chat may have been erased or edited, or another run may have done this.
                now = tx.messages.at_places(first.chat, (one.place for one in first.messages))
                is_taken = not again and _staff_ids(first).isdisjoint(tx.suggestions.unreviewed(first.chat))
                if is_taken or tuple(now) != first.messages:
                    return None
                stored = tx.suggestions.add(first.chat, outcome)
            for one in exchanges:
                tx.suggestions.mark_reviewed(one.chat, _staff_ids(one), stored.id if stored else None)
            return stored

        stored, report = await self.store.write(write), self.report
        report.left -= len(exchanges)
        if stored:
            is_new = stored is not outcome
            report.drafted, report.repeats = report.drafted + is_new, report.repeats + len(exchanges) - is_new
        elif outcome is Skip.KNOWN:
            report.known += len(exchanges)
        elif isinstance(outcome, Skip):
            report.unsuitable += len(exchanges)
        return stored

    def _material(self, tx: Transaction, exchange: Exchange) -> Material:
        private = self.private_details(tx, exchange.chat)
        return Material.read(tx, exchange, private, self._read_shop(tx)[0], self.settings.timezone)

    def _read_shop(self, tx: Transaction) -> tuple[Corpus, ShopText]:
        if self._shop is None:
            corpus = Corpus(tx)
            self._shop = corpus, ShopText(lambda: corpus.passages)
        return self._shop


def _unreviewed(tx: Transaction, chat: str) -> list[Exchange]:
    """The latest first. Those of an open case wait, since staff may have more to say."""
    case, unreviewed = tx.cases.current(chat), tx.suggestions.unreviewed(chat)

    def is_due(exchange: Exchange) -> bool:
        at = exchange.by_staff[-1].at
        return not (case and at and at >= case.opened_at) and not unreviewed.isdisjoint(_staff_ids(exchange))

    return list(filter(is_due, exchanges_in(chat, tx.messages.oldest_first(chat))))[::-1]


def _staff_ids(exchange: Exchange) -> set[int]:
    return {one.id for one in exchange.by_staff}


def _has_message(exchange: Exchange, quoted: str) -> bool:
    """A customer's message is posted to staff after the speaker's name."""
    posted = one_line(quoted)
    texts = (one_line(one.text) for one in exchange.messages)
    return any(text == posted or posted.endswith(f": {text}") for text in texts)


def _undecided_or_dismissed(tx: Transaction) -> list[Suggestion]:
    return tx.suggestions.in_state(SuggestionState.PENDING) + tx.suggestions.in_state(
        SuggestionState.DISMISSED
    )


def _are_same(one: Subject, other: Subject) -> bool:
    """Stricter than for the figures: "lamps to Canada" must not hide "lamps to Norway"."""
    return share_half(one, other) and (one <= other or other <= one)


def _repeated(question: str, earlier: Sequence[Suggestion]) -> Suggestion | None:
    subject = subject_of(asked_in(question))
    return next(
        (one for one in earlier if one.question and _are_same(subject, subject_of(one.question))), None
    )
