"""How the table lays out its answers, and which of its columns belong to which item."""
