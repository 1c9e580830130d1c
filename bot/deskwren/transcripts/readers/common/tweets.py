"""Tables of tweets, which name no conversation: each row names only the tweet that it answers."""

import html
import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from deskwren.parsing.tables import Row
from deskwren.transcripts.entries import Conversation
from deskwren.transcripts.readers.common.columns import plain_id, truth

_HANDLES = re.compile(r"\A(?:@\w+\s+)+")


class _Link(NamedTuple):
    parent: str
    customer: str


class Threads:
    """Several customers may answer one tweet. Each has their own conversation, with the replies to them."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._links = {
            plain_id(row["tweet"]): _Link(
                plain_id(row["parent"]), sys.intern(row["speaker"] if truth(row["inbound"]) else "")
            )
            for row in rows
        }
        self._resolve_roots()
        self._customers: dict[str, str] = {}
        """The one customer of a thread. It is empty if the thread has several."""
        for root, customer in self._links.values():
            if customer and self._customers.setdefault(root, customer) != customer:
                self._customers[root] = ""

    def conversation_of(self, row: Row) -> Conversation:
        root, customer = self._links[plain_id(row["tweet"])]
        if customer := customer or self._customers.get(root, ""):
            return Conversation(f"{root}-{customer}", "twitter", f"twitter:{customer}")
        return Conversation(root, "twitter", skipped_as="post to no one customer")

    def _resolve_roots(self) -> None:
        """Point each tweet at its thread's root, and give a reply the customer whom it answers."""
        settled: set[str] = set()
        for start in self._links:
            path: dict[str, None] = {}
            tweet = start
            while tweet in self._links and tweet not in settled and tweet not in path:
                path[tweet] = None
                tweet = self._links[tweet].parent or tweet
            root, customer = self._links[tweet] if tweet in settled else (tweet, "")
            for tweet in reversed(path):
                customer = self._links[tweet].customer or customer
                self._links[tweet] = _Link(root, customer)
            settled.update(path)


def tweet_text(text: str) -> str:
    """Without its leading handles, whose digits could pass for an order number."""
    return html.unescape(_HANDLES.sub("", text))
