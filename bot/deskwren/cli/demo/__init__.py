"""The small lamp shop, and the chat, that `deskwren chat --demo` starts from."""

from datetime import timedelta
from importlib.resources import as_file, files

from deskwren.knowledge.articles import add_text
from deskwren.knowledge.orders import Order, add_order
from deskwren.knowledge.products.loader import load_products
from deskwren.memory.recorder import Recorder
from deskwren.memory.turns import as_lines
from deskwren_storage.records import Message, Role
from deskwren_storage.store import Store

_LAST_WEEK = (
    (Role.CUSTOMER, "Hi, I'm Maria Chen. The desk lamp in order 2023ABCD arrived with a cracked shade."),
    (Role.AGENT, "I'm sorry, Maria. We will send a new shade. Where should the confirmation go?"),
    (Role.CUSTOMER, "To maria.chen@example.com, please."),
    (Role.AGENT, "Done. You can keep the cracked one."),
)
_ORDERS = (
    ("maria.chen@example.com", ("2023ABCD", "new shade shipped", "Wren desk lamp", "$79.00", "LP48120937")),
    ("sam.okafor@example.com", ("2024WXYZ", "being packed", "Heron floor lamp", "$149.00", "")),
)
_SUGGESTIONS = (
    "What was my order number?",
    "Whose order is that?",
    "What did I write first?",
    "/memory",
    "Where is my parcel?",
    "How much does shipping cost?",
    "How much is the Finch bedside lamp?",
    "Where is order 2024WXYZ?     (someone else's, so it stays hidden)",
)


def seed_demo(store: Store, chat: str) -> str:
    """Store the demo's shop and chat, and return the introduction to them."""
    with as_file(files(__name__) / "products.csv") as products:
        load_products(store, products)
    with store.writing() as tx:
        for article in (files(__name__) / "articles").iterdir():
            add_text(tx, article.name, article.read_text(encoding="utf-8"))
        for email, details in _ORDERS:
            add_order(tx, Order(*details, loaded_at=tx.now), email)
        start = tx.now - timedelta(days=7)
        stored = [
            Recorder().insert(tx, chat, Message(role, text, start + timedelta(minutes=minute)))
            for minute, (role, text) in enumerate(_LAST_WEEK)
        ]
    opening = "You are Maria, writing to a small lamp shop. Nothing here is kept. Last week's chat:"
    suggestions = "\n".join(f"  {line}" for line in _SUGGESTIONS)
    return f"{opening}\n\n{as_lines(stored)}\n\nTry:\n{suggestions}\n"
