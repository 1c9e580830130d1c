"""Why a store gave no usable answer. A message never holds a key, an address with a query, or the answer."""

from deskwren.errors import DeskwrenError


class StoreError(DeskwrenError):
    pass


class StoreRefused(StoreError):
    """A key, a scope or the address is wrong. Asking again will not help until the owner mends it."""


class StoreUnavailable(StoreError):
    """A fault that may pass: the store is down or slow, or something else answered in its place."""


class StoreThrottled(StoreUnavailable):
    """Asking again may work after `seconds`."""

    def __init__(self, store: str, seconds: float) -> None:
        super().__init__(f"{store} is limiting how often it is asked: check what else uses this key.")
        self.seconds = seconds


class PositionLost(StoreError):
    """The store no longer takes the `after` that it gave, so the pass must begin again."""

    def __init__(self, store: str) -> None:
        super().__init__(f"{store} has lost the place in its list: the next sync starts that list again.")
