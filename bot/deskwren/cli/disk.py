"""Detecting a SQLite file on a disk that gets wiped."""

import os
import re
from pathlib import Path

from deskwren_storage.engine.urls import sqlite_file

MOUNTS = Path("/proc/self/mounts")

# Each host sets its variable, and keeps only the disks that were attached on purpose.
_HOSTS = {
    "RENDER": "Render",
    "RAILWAY_PROJECT_ID": "Railway",
    "FLY_APP_NAME": "Fly.io",
    "KOYEB_APP_NAME": "Koyeb",
    "K_SERVICE": "Cloud Run",
    "KUBERNETES_SERVICE_HOST": "Kubernetes",
}


def wipe_warning(url: str) -> str | None:
    """A warning if the database will be lost at a restart or a deploy."""
    if url == "sqlite:///:memory:":
        cause = "the database is in memory alone"
    elif (file := sqlite_file(url)) and (location := _temporary_location(Path(os.path.realpath(file)))):
        cause = f"the SQLite file is {location}"
    else:
        return None
    return (
        f"EVERY CHAT WILL BE LOST, because {cause}: "
        "set DATABASE_URL to a PostgreSQL database, or to a file on a volume that lasts."
    )


def _temporary_location(file: Path) -> str | None:
    if os.environ.get("DYNO"):
        return "on a dyno's disk, which is wiped at each restart and at least once a day"
    mount, kind = _mount_of(file)
    if kind in ("tmpfs", "ramfs"):
        return f"on a {kind}, which is wiped when the machine restarts"
    for name, host in _HOSTS.items():
        if mount == Path("/") and os.environ.get(name):
            return f"on a disk that {host} wipes at each deploy"
    if "overlay" in kind:
        return "in a container with no volume, and goes when the container is replaced"
    return None


def _mount_of(file: Path) -> tuple[Path, str]:
    found = Path("/"), ""
    try:
        table = os.fsdecode(MOUNTS.read_bytes())
    except OSError:
        return found
    for point, kind in re.findall(r"^\S+ (\S+) (\S+)", table, re.MULTILINE | re.ASCII):
        mount = Path(re.sub(r"\\([0-7]{3})", lambda octal: chr(int(octal[1], 8)), point))
        # Of two mounts on one folder, the later hides the earlier.
        if file.is_relative_to(mount) and mount.is_relative_to(found[0]):
            found = mount, kind
    return found
