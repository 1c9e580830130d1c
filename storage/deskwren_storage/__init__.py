"""deskwren's storage: one set of repositories over a thin database seam. Start at `store.Store`."""
