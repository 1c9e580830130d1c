class StorageError(Exception):
    """The database cannot be used. The message names the cause and the remedy."""


class SchemaTooNew(StorageError):
    """A later deskwren has migrated the database."""


class ClaimLost(Exception):
    """The chat is no longer this worker's, so its work on it must not be committed."""


class ValueRefused(Exception):
    """The database is well but cannot hold one value, so trying the same again will not help."""


class Contended(Exception):
    """A write cannot go on beside the others. It is undone, and run again alone."""
