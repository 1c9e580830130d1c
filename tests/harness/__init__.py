"""Running deskwren as its users do: as a command, and as a worker that customers write to."""

from tests.harness.clock import Clock
from tests.harness.command import deskwren, deskwren_process
from tests.harness.shop import Customer, Shop

__all__ = ["Clock", "Customer", "Shop", "deskwren", "deskwren_process"]
