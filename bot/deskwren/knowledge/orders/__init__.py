"""The shop's orders, and which chat may see which."""

from deskwren.knowledge.orders.book import Lookup, OrderBook, open_order_book
from deskwren.knowledge.orders.checking import Problem
from deskwren.knowledge.orders.loading import LoadReport, add_order, load_orders
from deskwren.knowledge.orders.order import Order
from deskwren.knowledge.orders.verified import verified_orders

__all__ = [
    "LoadReport",
    "Lookup",
    "Order",
    "OrderBook",
    "Problem",
    "add_order",
    "load_orders",
    "open_order_book",
    "verified_orders",
]
