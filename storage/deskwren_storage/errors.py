class StorageError(Exception):
    """The database cannot be used. The message names the cause and the remedy."""


class SchemaTooNew(StorageError):
    """A later deskwren has migrated the database."""


class ClaimLost(Exception):
    """The chat is no longer this worker's, so its work on it must not be committed."""


class ValueRefused(Exception):
    """The database works but cannot hold one value, so a retry will not help."""


class Contended(Exception):
    """A write conflicts with concurrent ones. It is rolled back, and run again alone."""
