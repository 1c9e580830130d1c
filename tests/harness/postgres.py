"""Real PostgreSQL for tests: a schema or a database on the run's server, or a separate server."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

VARIABLE = "DESKWREN_TEST_POSTGRES"
SERVER = os.environ.get(VARIABLE)


@contextmanager
def fresh_schema(server=SERVER):
    """Gives an address at which only a new, empty schema is seen."""
    name = f"test_{secrets.token_hex(6)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
        try:
            yield f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{name}"
        finally:
            connection.execute(f"DROP SCHEMA {name} CASCADE")


@contextmanager
def fresh_database(template_url=None):
    """Gives the address of a new database on the run's server: an empty one, or a copy of the template."""
    name = f"test_{secrets.token_hex(6)}"
    template = urlsplit(template_url).path[1:] if template_url else "template0"
    with psycopg.connect(SERVER, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        try:
            yield urlsplit(SERVER)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def server_programs():
    """The folder that holds initdb, if any does. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = shutil.which("initdb") or (debian and debian[-1])
    return Path(found).resolve().parent if found else None


class Cluster:
    """A server on loopback, in a temporary folder."""

    def __init__(self):
        self.password = secrets.token_hex(8)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"postgresql://deskwren:{self.password}@127.0.0.1:{self.port}/postgres"
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="deskwren-postgres-"))
        try:
            (self._folder / "password").write_text(self.password)
            for path in (self._folder, self._folder / "password") if self._user else ():
                shutil.chown(path, self._user)
            login = ["--username=deskwren", "--auth=scram-sha-256", "--pwfile=password"]
            self._run("initdb", *login, "--encoding=UTF8", "--locale=C", "--no-sync")
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c max_connections=300 -c autovacuum=off"
        options += " -c fsync=off -c wal_level=minimal -c max_wal_senders=0"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        """As in a crash: nothing is finished first."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [server_programs() / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
