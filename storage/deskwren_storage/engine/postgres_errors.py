"""PostgreSQL's failures, each as one sentence.

The driver's own messages are not passed on. They quote rows and parts of the address, and a password with a
stray `@` or `/` in it reads as a host, a port or a database.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg_pool import PoolTimeout

from deskwren_storage.errors import Contended, StorageError, ValueRefused

_BAD_ADDRESS = (
    "cannot be found from this address: write DATABASE_URL as postgresql://user:password@host:5432/database,"
    " with any of @ : / ? # % in the password percent-encoded"
)
_UNREACHABLE = (
    "cannot be reached: see that its server is running, and check the host and port in DATABASE_URL"
)
_NO_FREE_CONNECTION = "has no free connection: run fewer workers, raise max_connections or add a pooler"
_BAD_LOGIN = "refused the login: check the user and password in DATABASE_URL"
_SLOW = "took too long to answer: look for a long transaction or an overloaded server"
_LOST = "closed the connection: see that its server is running, then try again"

# A failure to connect has no SQLSTATE, only a message. The first phrase found in it decides.
_BY_WORDS = {
    "password": _BAD_LOGIN,
    'role "': _BAD_LOGIN,
    "does not exist": "does not exist: create it with createdb, or correct its name in DATABASE_URL",
    "pg_hba.conf": "refuses this machine: add ?sslmode=require to DATABASE_URL, or allow it in pg_hba.conf",
    "permission denied for": "does not let this user in: grant it CONNECT, or change DATABASE_URL",
    "too many": _NO_FREE_CONNECTION,
    "connection slots": _NO_FREE_CONNECTION,
    "invalid ": _BAD_ADDRESS,
    "ssl": "could not agree on TLS: check sslmode and the certificates in DATABASE_URL",
}
# By SQLSTATE, or by its class.
_BY_CODE = {
    "25006": "is read-only: point DATABASE_URL at the primary server",
    "3F000": "has no schema that this user may use: create one, or grant USAGE and CREATE on public",
    "42501": "denies this user a right: make the user its owner, or grant it CREATE and deskwren's tables",
    "53100": "cannot grow because its disk is full: free some space",
    "55P03": _SLOW,
    "57014": _SLOW,
    "25P03": _LOST,
    "08": _LOST,
    "57": _LOST,
    "40": "is in use by another program that holds its rows: try again",
    "53": "is short of memory or connections: look in its server's log",
}
_DEADLOCK = "40P01"
_BAD_VALUE = ("22", "23", "54")


@contextmanager
def explained(*, can_rerun: bool = False) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        code = error.sqlstate or ""
        if can_rerun and code == _DEADLOCK:
            raise Contended from None
        if code.startswith(_BAD_VALUE):
            raise ValueRefused(
                f"PostgreSQL refused a value ({type(error).__name__}): look for an overlong id or name."
            ) from None
        raise StorageError(f"The PostgreSQL database {_cause(error, code)}.") from None


def _cause(error: psycopg.Error, code: str) -> str:
    if known := _BY_CODE.get(code) or _BY_CODE.get(code[:2]):
        return known
    if code.startswith("42"):
        # These name only tables and columns.
        what = error.diag.message_primary
        return f"is not laid out as deskwren expects ({what}): give deskwren a database of its own"
    if code:
        return f"failed with SQLSTATE {code}: look in its server's log"
    if isinstance(error, PoolTimeout):
        return "gives no connection: see that its server is running and has connections to spare"
    if isinstance(error, psycopg.ProgrammingError):
        return _BAD_ADDRESS
    words = str(error).lower()
    if words.startswith(("consuming input", "sending", "the connection is")):
        return _LOST
    return next((cause for cue, cause in _BY_WORDS.items() if cue in words), _UNREACHABLE)
