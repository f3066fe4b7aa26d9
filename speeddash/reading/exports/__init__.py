"""The structures in which testing programs export answers, turned into plain tables."""

from speeddash.reading.exports.events import event_log
from speeddash.reading.exports.groups import column_groups
from speeddash.reading.exports.headings import headed, without_footers
from speeddash.reading.exports.rows import option_rows, scored_rows, variable_rows
from speeddash.reading.exports.scores import scores_out_of
from speeddash.reading.exports.timers import page_timers
from speeddash.reading.files.table import Table

STRUCTURES = (
    *(variable_rows, option_rows, event_log, scored_rows),
    *(page_timers, column_groups, scores_out_of),
)
"""Each takes a table with named columns, and returns a plain one, or None if it is not its kind."""


def plain(table: Table, header: int | None = None) -> Table:
    """A plain wide or long table, if this one has a structure that is known here; else itself.

    The result has named columns, and a note that says what was done. A column has a `role` where
    the structure makes it certain.

    header: the number of the row that names the columns, 0 for none, or None to find it.
    """
    body = headed(table, header)
    if body is None:
        return table
    rows = without_footers(body)
    for structure in STRUCTURES:
        if (found := structure(rows)) is not None:
            return found
    # Rows of headings that were set aside have left a note.
    return body if body.notes != table.notes else table
