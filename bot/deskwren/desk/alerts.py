"""Telling those who run the shop of a lasting fault: once when it starts, and once when it ends."""

from datetime import datetime, timedelta

from deskwren.desk.handoff import Desk
from deskwren.knowledge.stores.sync import SyncReport
from deskwren.text.plurals import first_few
from deskwren_storage.repositories.state import SHOP
from deskwren_storage.store import Transaction

_FAILURES_IN_A_RELAPSE = 3
"""A store that fails every other sync would otherwise raise an alert each time."""


def model_down(desk: Desk, tx: Transaction, cause: str, *, covered: bool = False) -> None:
    """`covered` means that the fallback model is answering. If an alert is active, that sends no new one."""
    if not desk.staffed or (covered and tx.state.get(SHOP, "outage")):
        return
    key = "alert_second_model" if covered else "alert_model_down"
    if tx.state.set(SHOP, "outage", key):
        desk.notifier.alert(tx, desk.translate_for_staff(key, cause=cause))


def model_back(desk: Desk, tx: Transaction) -> None:
    if desk.staffed and tx.state.unset(SHOP, "outage"):
        desk.notifier.alert(tx, desk.translate_for_staff("alert_model_back"))


def sync_reported(desk: Desk, tx: Transaction, report: SyncReport) -> None:
    sync_ended(desk, tx, report.cause)
    notes = [
        desk.translate_for_staff(key, count=f"{len(names):,}", names=first_few(names))
        for key, names in (
            ("alert_products_overridden", report.overridden),
            ("alert_products_only_in_files", report.only_in_files),
        )
        if names
    ]
    if desk.staffed and notes:
        desk.notifier.alert(tx, "\n".join(notes))


def sync_ended(desk: Desk, tx: Transaction, cause: str) -> None:
    """`cause` is empty after a sync that succeeded."""
    if not desk.staffed:
        return
    if not cause:
        tx.state.unset(SHOP, "sync_failures")
        if tx.state.unset(SHOP, "sync_failing"):
            tx.state.set(SHOP, "sync_back_at", tx.now.isoformat())
            desk.notifier.alert(tx, desk.translate_for_staff("alert_sync_back"))
        return
    failures = int(tx.state.get(SHOP, "sync_failures") or 0) + 1
    tx.state.set(SHOP, "sync_failures", str(failures))
    back_at = tx.state.get(SHOP, "sync_back_at")
    is_relapse = back_at and tx.now - datetime.fromisoformat(back_at) < timedelta(days=1)
    if (failures >= _FAILURES_IN_A_RELAPSE or not is_relapse) and tx.state.set(SHOP, "sync_failing", "1"):
        desk.notifier.alert(tx, desk.translate_for_staff("alert_sync_failed", cause=cause))


def budget_spent(desk: Desk, tx: Transaction) -> None:
    _once_a_day(desk, tx, "alert_budget", tokens=f"{desk.settings.daily_tokens:,}")


def backup_failed(desk: Desk, tx: Transaction, cause: str) -> None:
    _once_a_day(desk, tx, "alert_backup", cause=cause)


def _once_a_day(desk: Desk, tx: Transaction, key: str, **values: object) -> None:
    today = tx.now.astimezone(desk.settings.timezone).date().isoformat()
    if desk.staffed and tx.state.set(SHOP, key, today):
        desk.notifier.alert(tx, desk.translate_for_staff(key, **values))
