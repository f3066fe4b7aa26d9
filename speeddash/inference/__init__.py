"""How sure the estimates are: information, profile limits, simulated tests and draws."""
