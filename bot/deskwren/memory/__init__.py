"""What deskwren remembers of each chat. Start at `bank.MemoryBank`."""
