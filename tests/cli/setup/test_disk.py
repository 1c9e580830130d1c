from pathlib import Path

import pytest

from deskwren.cli import disk
from tests.harness import deskwren

LAPTOP = "/dev/sda1 / ext4 rw 0 0\ntmpfs /ram\\040disk tmpfs rw 0 0\n"
VOLUME = "/dev/sdb /data ext4 rw 0 0\n"
CONTAINER = f"overlay / overlay rw 0 0\n{VOLUME}"


@pytest.fixture
def warning(monkeypatch):
    for name in ("DYNO", *disk._HOSTS):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(disk, "MOUNTS", Path("mounts"))

    def on(mounts, url, host=None):
        if mounts:
            Path("mounts").write_text(mounts)
        if host:
            monkeypatch.setenv(host, "1")
        return disk.wipe_warning(url)

    return on


@pytest.mark.parametrize(
    ("mounts", "path", "host", "cause"),
    [
        (LAPTOP, "/ram disk/desk.db", None, "tmpfs"),
        (LAPTOP, ":memory:", None, "in memory"),
        (LAPTOP + VOLUME, "/data/desk.db", "DYNO", "dyno"),
        (LAPTOP, "/app/desk.db", "FLY_APP_NAME", "Fly.io"),
        (CONTAINER, "/app/desk.db", None, "no volume"),
        (CONTAINER, "/database/desk.db", None, "no volume"),
        (CONTAINER + "tmpfs /data tmpfs rw 0 0\n", "/data/desk.db", None, "tmpfs"),
    ],
)
def test_a_disk_that_will_be_wiped_is_named(warning, mounts, path, host, cause):
    assert cause in warning(mounts, f"sqlite:///{path}", host)


@pytest.mark.parametrize(
    ("mounts", "url", "host"),
    [
        (LAPTOP, "sqlite:////srv/desk.db", None),
        (None, "sqlite:///desk.db", None),
        (CONTAINER, "sqlite:////data/desk.db", None),
        (CONTAINER, "sqlite:////data/desk.db", "RENDER"),
        (CONTAINER, "postgres://db.example/shop", "DYNO"),
    ],
)
def test_a_disk_that_lasts_is_left_in_peace(warning, mounts, url, host):
    assert warning(mounts, url, host) is None


def test_a_link_is_followed(warning):
    Path("link").symlink_to("/ram disk")
    assert "tmpfs" in warning(LAPTOP, "sqlite:///link/desk.db")


@pytest.mark.sqlite_only
def test_run_and_doctor_warn_on_a_dyno_and_go_on(shop):
    assert "WARNING disk         EVERY CHAT WILL BE LOST" in deskwren("doctor", DYNO="run.1").stdout
    worker = shop.spawn(DYNO="worker.1")
    assert shop.customer().says("Hello")
    assert "EVERY CHAT WILL BE LOST" in worker.log
