"""Recording each SQL statement that this process gives either driver."""

import sqlite3
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import psycopg


@contextmanager
def statements_reported(report):
    """Call `report` with each statement, BEGIN and COMMIT too. On SQLite it sees only new connections.

    An `executemany` is a statement for each row, and a script is one for each of its parts.
    """
    connect, cursor, connection = sqlite3.connect, psycopg.Cursor, psycopg.Connection
    execute, executemany = cursor.execute, cursor.executemany

    def traced(*args, **kwargs):
        opened = connect(*args, **kwargs)
        opened.set_trace_callback(report)
        return opened

    def execute_reported(self, query, *args, **kwargs):
        for part in (query.decode() if isinstance(query, bytes) else query).split(";"):
            report(part.strip())
        return execute(self, query, *args, **kwargs)

    def executemany_reported(self, query, rows, **kwargs):
        rows = list(rows)
        for _ in rows:
            report(query)
        return executemany(self, query, rows, **kwargs)

    def ending_reported(end):
        def reported(self):
            # Outside a transaction the driver sends nothing.
            if self.info.transaction_status != psycopg.pq.TransactionStatus.IDLE:
                report(end.__name__.upper())
            return end(self)

        return reported

    with ExitStack() as patches:
        patches.enter_context(patch.object(sqlite3, "connect", traced))
        patches.enter_context(patch.object(cursor, "execute", execute_reported))
        patches.enter_context(patch.object(cursor, "executemany", executemany_reported))
        for end in (connection.commit, connection.rollback):
            patches.enter_context(patch.object(connection, end.__name__, ending_reported(end)))
        yield
