import json

import pytest

from tests.harness import deskwren


@pytest.fixture
def loaded(store, tmp_path):
    """A shop with two articles and an order."""
    (tmp_path / "returns.md").write_text("# Returns\n\nSend it back within\n30 days. A label costs $6.50.")
    (tmp_path / "shipping.md").write_text("# Shipping\n\nShipping is free on orders over $65.")
    (tmp_path / "orders.csv").write_text(
        "Order,Email,Status,Tracking\n1042,ana@example.org,shipped,LP48120937\n"
    )
    deskwren("articles", "add", "returns.md", "shipping.md")
    deskwren("orders", "load", "orders.csv")


@pytest.fixture
def questions(tmp_path):
    """Writes a file of questions, and returns its name."""

    def write(*lines):
        (tmp_path / "questions.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
        return "questions.jsonl"

    return write


@pytest.fixture
def evaluate():
    """Runs `eval --json`, and returns its lines."""

    def run(*arguments, **options):
        done = deskwren("eval", *arguments, "--json", **options)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run
