"""Run the tests that use a database on a PostgreSQL server that lasts only as long as they do."""

import os
import signal
import subprocess
import sys

from tests.harness.postgres import VARIABLE, Cluster, server_programs


def main(*arguments: str) -> int | str:
    if not server_programs():
        return "PostgreSQL's initdb was not found: install the server, or put its programs on the PATH."
    # The server is stopped on the way out, which SIGTERM would otherwise skip.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with Cluster() as cluster:
        tests = [sys.executable, "-m", "pytest", "-m", "database", *arguments]
        return subprocess.call(tests, env=os.environ | {VARIABLE: cluster.url})


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
