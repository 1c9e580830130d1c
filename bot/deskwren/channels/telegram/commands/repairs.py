from deskwren.channels.telegram.visit import Visit, at_once
from deskwren_storage.store import Transaction


@at_once
def retry(visit: Visit, tx: Transaction) -> None:
    visit.tell(tx, "retried", count=tx.inbox.retry_aside() + tx.outbox.retry_aside())
