"""SQLite and PostgreSQL behind one interface, which `database` defines."""
