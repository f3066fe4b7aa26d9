"""The structures in which testing programs export answers, turned into plain tables."""

from speeddash.reading.files.table import Table


def plain(table: Table) -> Table:
    """A wide or a long table, if this one has a structure that is known here; else itself."""
    return table
