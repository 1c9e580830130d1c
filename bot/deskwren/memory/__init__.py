"""What deskwren remembers of each chat. Start at `memory.MemoryService`."""
