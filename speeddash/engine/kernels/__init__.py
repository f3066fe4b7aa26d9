"""The compiled loops over examinees, and the layout of the answers that they take."""
