"""How the desk reaches people. Each call only queues, inside the caller's transaction."""

from collections.abc import Sequence

from deskwren_storage.records import Message
from deskwren_storage.repositories.desk.cases import Case
from deskwren_storage.repositories.desk.requests import Request
from deskwren_storage.store import Transaction


class Notifier:
    """A channel overrides each method. This base tells nobody, as in the terminal."""

    reaches_staff = True

    def show_case(self, tx: Transaction, chat: str) -> None:
        """Post the card of the chat's latest case, or bring it up to date."""

    def relay(self, tx: Transaction, chat: str, messages: Sequence[Message]) -> None:
        """Pass a customer's messages on to staff."""

    def tell_staff(self, tx: Transaction, chat: str, text: str, quotes: Sequence[str] = ()) -> None:
        """`quotes` are the customer's words in the text, which staff may need translated."""

    def offer_to_resolve(self, tx: Transaction, case: Case, text: str) -> None:
        """Tell staff, with a button that resolves the case."""

    def alert(self, tx: Transaction, text: str) -> None:
        """Tell those who run the shop of something that concerns no one chat."""

    def tell_admins(self, tx: Transaction, chat: str, text: str, quotes: Sequence[str] = ()) -> None:
        """Like `tell_staff`, but in private, so that the chat needs no case or topic."""

    def tell_customer(self, tx: Transaction, chat: str, text: str) -> None: ...

    def can_reach(self, tx: Transaction, chat: str) -> bool:
        """Whether the customer may be written to now, unasked."""
        return False

    def ask_to_decide(self, tx: Transaction, request: Request, text: str) -> None:
        """Tell staff, with buttons for Done and Decline."""

    def ask_rating(self, tx: Transaction, case: Case, text: str) -> None: ...
