"""Why a store gave no usable answer. A message never holds a key, an address with a query, or the answer."""

from deskwren.errors import DeskwrenError


class StoreError(DeskwrenError):
    pass


class StoreRefused(StoreError):
    """A key, a scope or the address is wrong. Asking again will not help until the owner mends it."""


class StoreUnavailable(StoreError):
    """A fault that may pass: the store is down or slow, or something else answered in its place."""


class StoreThrottled(StoreUnavailable):
    """Clients never wait themselves: the sync waits `seconds` and asks again, and a turn gives up."""

    def __init__(self, store: str, seconds: float) -> None:
        super().__init__(f"{store} is limiting how often it is asked: check what else uses this key.")
        self.seconds = seconds
