"""Running deskwren as its users do: as a command, and as a worker that customers write to."""

from tests.harness.clock import Clock
from tests.harness.command import deskwren, deskwren_process
from tests.harness.shop import Customer, Shop

AUTOMATIC = "This is an automatic answer"
"""What ends a reply that no model wrote."""

__all__ = ["AUTOMATIC", "Clock", "Customer", "Shop", "deskwren", "deskwren_process"]
