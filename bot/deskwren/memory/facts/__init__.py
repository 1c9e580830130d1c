"""The entity memory: the rules that find facts, and the ledger that says which are current."""
