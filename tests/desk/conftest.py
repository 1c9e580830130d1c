import pytest

from tests.desk.staff import Admins, Group


@pytest.fixture
def group(shop):
    return Group(shop)


@pytest.fixture
def admins(shop):
    return Admins(shop)


@pytest.fixture(params=[Group, Admins])
def staff(request, shop):
    """Each way of staffing a shop. The test opens it."""
    return request.param(shop)
