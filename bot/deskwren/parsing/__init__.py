"""Reading users' files: text, tables, dates and markup."""
