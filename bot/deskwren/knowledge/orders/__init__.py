"""The shop's orders, and which chat may see which."""

from deskwren.knowledge.orders.checks import Problem
from deskwren.knowledge.orders.loader import OrdersReport, add_order, load_orders
from deskwren.knowledge.orders.lookup import LookupResult, OrderLookup, open_order_lookup, verified_orders
from deskwren.knowledge.orders.order import Order

__all__ = [
    "LookupResult",
    "Order",
    "OrderLookup",
    "OrdersReport",
    "Problem",
    "add_order",
    "load_orders",
    "open_order_lookup",
    "verified_orders",
]
