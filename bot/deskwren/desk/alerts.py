"""Telling those who run the shop of a lasting fault: once when it starts, and once when it ends."""

from deskwren.desk.handoff import Desk
from deskwren_storage.state import SHOP
from deskwren_storage.store import Transaction


def model_down(desk: Desk, tx: Transaction, cause: str) -> None:
    if desk.staffed and tx.state.set(SHOP, "outage", "on"):
        desk.line.alert(tx, desk.staff_words("alert_model_down", cause=cause))


def model_back(desk: Desk, tx: Transaction) -> None:
    if desk.staffed and tx.state.unset(SHOP, "outage"):
        desk.line.alert(tx, desk.staff_words("alert_model_back"))
