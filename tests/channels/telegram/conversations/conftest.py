import pytest

OWNER = 900


@pytest.fixture
def ana(shop, model):
    """A customer of a shop that has a model and one admin."""
    return shop.open(admins=str(OWNER)).customer()


@pytest.fixture
def owner(shop):
    return shop.customer(OWNER)
