import socket

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families


class Port:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.number = free.getsockname()[1]
        self.client = httpx.Client(base_url=f"http://127.0.0.1:{self.number}", timeout=20)

    def health(self):
        response = self.client.get("/healthz")
        assert response.status_code == (503 if response.json()["problems"] else 200)
        return response.json()

    def failing(self):
        return set(self.health()["problems"])

    def metrics(self):
        """Each value, under its name and its labels' values."""
        return {
            " ".join([sample.name, *sample.labels.values()]): sample.value
            for family in text_string_to_metric_families(self.client.get("/metrics").text)
            for sample in family.samples
        }


@pytest.fixture
def port():
    port = Port()
    with port.client:
        yield port
