"""What a chat may see of an order."""

from dataclasses import dataclass
from datetime import datetime, tzinfo

from deskwren.text.sanitize import one_line, printable, storable
from deskwren.text.splitting import head
from deskwren_storage.repositories.knowledge.orders import Details, OrderRecord

_LONGEST = {"number": 64, "status": 120, "items": 300, "total": 40, "tracking": 200}


@dataclass(frozen=True, slots=True)
class Order:
    """It has no field for a name, an address or a contact, so that none can reach a prompt."""

    number: str
    status: str
    items: str
    total: str
    tracking: str
    loaded_at: datetime
    reports_tracking: bool = True
    """Whether its source has a field for tracking. If not, an empty `tracking` means unknown."""

    @classmethod
    def of(cls, record: OrderRecord) -> "Order":
        return cls(*record.details, record.at, record.reports_tracking)

    @property
    def details(self) -> Details:
        return bounded(Details(self.number, self.status, self.items, self.total, self.tracking))

    def describe(self, zone: tzinfo) -> str:
        number, status, items, total, tracking = self.details
        if self.reports_tracking:
            tracking = tracking or "none on record"
        parts = {"status": status, "items": items, "total": total, "tracking": tracking}
        told = "".join(f"{name}: {value} | " for name, value in parts.items() if value)
        return f"Order {number} | {told}as of {self.loaded_at.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def bounded(details: Details) -> Details:
    """Each field as one short line."""
    return Details._make(map(_short, details, _LONGEST.values()))


def _short(text: str, limit: int) -> str:
    line = printable(one_line(storable(text)))
    return line if len(line) <= limit else head(line, limit - 1).rstrip() + "…"
