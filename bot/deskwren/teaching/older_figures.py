"""Finding the sentences of the shop whose figures a taught answer may replace.

Words cannot tell a new price from the price of something similar, so these are only shown to the owner.
"""

from collections.abc import Iterator

from deskwren.desk.subjects import stems_of
from deskwren.knowledge.search.corpus import Corpus
from deskwren.knowledge.search.searcher import find
from deskwren.teaching.private_details import SENTENCE_BREAK
from deskwren.text.sanitize import QUOTE_MARK, one_line
from deskwren.text.splitting import head
from deskwren.turn.grounding.figures import Figures, figures_in
from deskwren_prompts import translate
from deskwren_storage.store import Transaction

_PASSAGES_READ = 5
_MOST_SHOWN = 3
_LONGEST_QUOTE = 200


def describe_older_figures(tx: Transaction, taught: str, language: str) -> str:
    """Empty if there are none. Call it before the answer is taught."""
    found = sorted(_older_figures(tx, taught), key=lambda one: -one[0])
    lines = list(dict.fromkeys(line for _, line in found))[:_MOST_SHOWN]
    return "\n".join([translate(language, "teach_older_figures"), *lines]) if lines else ""


def _older_figures(tx: Transaction, taught: str) -> Iterator[tuple[int, str]]:
    """Each sentence with its source, after the number of subject words that it shares."""
    subject, new = stems_of(taught), figures_in([taught])
    if not (new.amounts or new.periods or new.percentages):
        return
    corpus = Corpus(tx)
    for position in find(tx, corpus, [taught]).ranked[:_PASSAGES_READ]:
        passage = corpus.passages[position]
        if not _differ(new, figures_in([passage.text])):
            continue
        title = frozenset[str]() if passage.is_statement else stems_of(passage.title)
        for sentence in SENTENCE_BREAK.split(passage.text):
            own = subject & stems_of(sentence)
            if 2 * len(own | (subject & title)) > len(subject) and _differ(new, figures_in([sentence])):
                quote = head(one_line(sentence), _LONGEST_QUOTE)
                yield len(own), f"{QUOTE_MARK}{quote} ({passage.source})"


def _differ(new: Figures, old: Figures) -> bool:
    """Whether both give a price, a period or a rate, and the older text lacks the new one."""
    pairs = ((new.amounts, old.amounts), (new.periods, old.periods), (new.percentages, old.percentages))
    return any(now and then and not now <= then for now, then in pairs)
