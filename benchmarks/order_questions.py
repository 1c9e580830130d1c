"""Orders opened by bare numbers, and prompts for order questions: `python -m benchmarks.order_questions`.

A JSON Lines file of `text` and `label` (`order` or `other`) may be named, in place of the questions here.
"""

import json
import os
import sys
from contextlib import chdir
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from deskwren.language.intents import has_cue
from deskwren_prompts import LANGUAGES, translate
from deskwren_storage.store import Store
from tests.doubles import KEY, ModelDouble
from tests.doubles.orders import OrdersDouble
from tests.harness import deskwren

WITH_NUMBER = (
    *("{}", "{} still isn't here", "any luck with {}?", "is {} on its way", "i paid for {} last week"),
    *("hi its about {}, box was crushed", "{} no ha llegado", "cadê o {}", "was ist mit {}?"),
    *("toujours pas reçu la {}", "{} так и не пришёл", "{}还没到", "gdzie jest {}", "{} nerede"),
)
NOT_ORDERS = (
    *("it was $1042", "1042 euros is too much", "I paid 1042", "the total is 1042", "1042.50 was taken"),
    *("EUR 1042", "стоит 1042 руб", "1042元", "I need 1042 pieces", "on 12/03/2025", "since 2024"),
    *("on March 3, 2025", "am 3. Mai 2025", "my zip is 10115", "PLZ 10115", "Austin, TX 73301"),
    *("1042 Elm Street", "12 Elm Road, Springfield 62704", "see https://example.org/p/1042"),
)
_QUESTIONS = (
    *(("the mailbox is still empty", "order"), ("sigo esperando", "order"), ("kommt da noch was", "order")),
    *(("where is my order?", "order"), ("do you sell lids", "other"), ("vendem tampas", "other")),
)
_EMAIL = "ana@example.org"
_CHATS = map(str, count(1))


def _chat(name: str, *lines: str) -> str:
    return str(deskwren("chat", "--chat", name, stdin="\n".join(lines)).stdout)


def bare_numbers() -> None:
    """With no model."""
    for title, step in (("contact first", 1), ("contact later", -1)):
        said = [_chat(next(_CHATS), *[_EMAIL, text.format(7731)][::step]) for text in WITH_NUMBER]
        print(f"Bare numbers opened, {title}: {sum('packed' in one for one in said)} of {len(said)}")
    tried = 0
    for text, name in zip(NOT_ORDERS, _CHATS, strict=False):
        _chat(name, _EMAIL, text)
        with Store.open(os.environ["DATABASE_URL"]) as store, store.reading() as tx:
            tried += bool(tx.order_checks.tries(name))
    print(f"Prices, dates, postcodes and the like tried: {tried} of {len(NOT_ORDERS)}")


def questions(labelled: list[tuple[str, str]], model: ModelDouble, endpoint: OrdersDouble) -> None:
    about = [text for text, label in labelled if label == "order"]
    others = [text for text, label in labelled if label != "order"]
    fresh = told = 0
    for text in about:
        name = next(_CHATS)
        endpoint.add("7731", email=_EMAIL, status="packed")
        _chat(name, f"Order 7731, {_EMAIL}")
        endpoint.add("7731", email=_EMAIL, status="delivered")
        _chat(name, text)
        fresh += "status: delivered" in model.replies[-1].system
        _chat(next(_CHATS), "Order 7731", text)
        told += "you need the email or phone" in model.replies[-1].system
    name = next(_CHATS)
    _chat(name, f"Order 7731, {_EMAIL}")
    endpoint.fail()
    replies = [_chat(name, text) for text in others]
    outage = [translate(language, "order_unavailable") for language in LANGUAGES]
    postscripts = sum(any(one in reply for one in outage) for reply in replies)
    cued = sum(has_cue("order_status", text) for text in about)
    print(f"Order questions with a known phrase: {cued} of {len(about)}")
    print(f"Their prompts with the new status: {fresh}; with the need for a contact: {told}")
    print(f"Other questions with a postscript during an outage: {postscripts} of {len(others)}")


def main() -> None:
    labelled = list(_QUESTIONS)
    if sys.argv[1:]:
        rows = map(json.loads, Path(sys.argv[1]).read_text(encoding="utf-8").splitlines())
        labelled = [(row["text"], row["label"]) for row in rows]
    kept = {
        name: value for name, value in os.environ.items() if not name.startswith(("DESKWREN_", "OPENAI_"))
    }
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, kept, clear=True):
        os.environ.update(DATABASE_URL=f"sqlite:///{folder}/desk.db", DESKWREN_TOKENIZER="estimate")
        Path("orders.csv").write_text(f"order,email,status\n7731,{_EMAIL},packed\n55120,{_EMAIL},sent\n")
        deskwren("orders", "load", "orders.csv")
        bare_numbers()
        with ModelDouble() as model, OrdersDouble() as endpoint:
            os.environ.update(OPENAI_BASE_URL=model.url, OPENAI_API_KEY=KEY, DESKWREN_MODEL="reply-model")
            os.environ.update(DESKWREN_ORDER_URL=endpoint.url, DESKWREN_ORDER_TOKEN="shop-secret")
            questions(labelled, model, endpoint)


if __name__ == "__main__":
    main()
