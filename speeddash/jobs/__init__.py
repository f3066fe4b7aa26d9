"""Heavy work in the background: the ledger of jobs, the workers, and the manager between them."""
