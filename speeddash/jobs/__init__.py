"""Fits in the background: the ledger of jobs, the workers, and the managers between them."""
