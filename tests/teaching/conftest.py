from tests.desk.conftest import admins, group, staff  # noqa: F401
