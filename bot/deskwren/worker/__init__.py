"""Claims chats that have work waiting, and runs it. It knows no channel. Start at `worker.Worker`."""
