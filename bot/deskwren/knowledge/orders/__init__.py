"""The shop's orders, and which chat may see which."""

from deskwren.knowledge.orders.checks import Problem
from deskwren.knowledge.orders.loader import OrdersReport, add_order, load_orders
from deskwren.knowledge.orders.lookup import LookupResult, OrderLookup, open_order_lookup
from deskwren.knowledge.orders.order import Item, Order, OrderState, Payment, Proof, Refund, Shipment
from deskwren.knowledge.orders.saving import OrderContacts, order_record, save_orders
from deskwren.knowledge.orders.verified import prove_contacts, verified_order, verified_orders

__all__ = [
    "Item",
    "LookupResult",
    "Order",
    "OrderContacts",
    "OrderLookup",
    "OrderState",
    "OrdersReport",
    "Payment",
    "Problem",
    "Proof",
    "Refund",
    "Shipment",
    "add_order",
    "load_orders",
    "open_order_lookup",
    "order_record",
    "prove_contacts",
    "save_orders",
    "verified_order",
    "verified_orders",
]
