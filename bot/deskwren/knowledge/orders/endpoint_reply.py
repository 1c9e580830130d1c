"""The JSON with which the shop's endpoint describes an order."""

from contextlib import suppress
from datetime import datetime, tzinfo
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from deskwren.knowledge.orders.order import Item, Order, OrderState, Refund, Shipment, counted
from deskwren.knowledge.orders.statuses import joined_status, state_named
from deskwren.knowledge.orders.whole import read_moment
from deskwren.parsing.dates import DateReader

T = TypeVar("T")


def _or_none(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    with suppress(ValidationError):
        return validate(value)
    return None


Lenient = Annotated[T | None, WrapValidator(_or_none)]
"""Endpoints were told that unknown keys are ignored, so one that has another form cannot fail a reply."""


class _Item(BaseModel):
    name: str
    quantity: Lenient[int] = None
    status: Lenient[str] = None


class _Shipment(BaseModel):
    status: Lenient[str] = None
    tracking: Lenient[str] = None
    carrier: Lenient[str] = None
    tracking_url: Lenient[str] = None
    shipped_at: Lenient[str] = None
    expected_at: Lenient[str] = None
    delivered_at: Lenient[str] = None
    items: Lenient[list[str | _Item]] = None


class _Refund(BaseModel):
    amount: str
    at: Lenient[str] = None


class OrderReply(BaseModel):
    number: str
    status: str
    email: str | None = None
    phone: str | None = None
    items: str | list[str | _Item] | None = None
    total: str | None = None
    tracking: str | list[str] | None = None
    payment: Lenient[str] = None
    carrier: Lenient[str] = None
    tracking_url: Lenient[str] = None
    placed_at: Lenient[str] = None
    shipped_at: Lenient[str] = None
    expected_at: Lenient[str] = None
    delivered_at: Lenient[str] = None
    cancelled_at: Lenient[str] = None
    shipments: Lenient[list[_Shipment]] = None
    refunds: Lenient[list[_Refund]] = None
    admin_url: Lenient[str] = None

    def order(self, at: datetime, zone: tzinfo) -> Order:
        day = partial(read_moment, DateReader(zone))
        lines = _items([self.items] if isinstance(self.items, str) else self.items)
        tracking = "; ".join(self.tracking) if isinstance(self.tracking, list) else self.tracking or ""
        shipments = [
            Shipment(
                *(one.tracking or "", one.carrier or "", one.tracking_url or ""),
                *(OrderState(state_named(one.status or "")), one.status or ""),
                *(day(one.shipped_at), day(one.expected_at), day(one.delivered_at)),
                items=_items(one.items),
            )
            for one in self.shipments or ()
        ]
        if not shipments and (self.carrier or self.tracking_url):
            shipments = [Shipment(tracking, self.carrier or "", self.tracking_url or "")]
        return Order(
            *(self.number, joined_status(self.status, self.payment or ""), "; ".join(map(counted, lines))),
            *(self.total or "", "" if any(one.tracking for one in shipments) else tracking, at),
            reports_tracking="tracking" in self.model_fields_set or self.shipments is not None,
            placed_at=day(self.placed_at),
            shipped_at=day(self.shipped_at),
            expected_at=day(self.expected_at),
            delivered_at=day(self.delivered_at),
            cancelled_at=day(self.cancelled_at),
            lines=lines if any(one.status for one in lines) else (),
            shipments=tuple(shipments),
            refunds=tuple(Refund(one.amount.lstrip("-"), day(one.at)) for one in self.refunds or ()),
            admin_url=self.admin_url or "",
        )


def _items(listed: list[str | _Item] | None) -> tuple[Item, ...]:
    items = (_Item(name=one) if isinstance(one, str) else one for one in listed or ())
    return tuple(
        Item(one.name, one.quantity or 1, OrderState(state_named(one.status or "")), one.status or "")
        for one in items
    )
