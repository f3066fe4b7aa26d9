"""Tables, drawn by AG Grid. A cell shows its text, and sorts by its value."""

from typing import Any

import pandas as pd
from dash import html
from dash.development.base_component import Component
from dash_ag_grid import AgGrid
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from speeddash.web.parts.components import named

MAX_ROWS = 2000
ROWS_IN_SIGHT = 12
"""A longer table scrolls within its box."""
ROW_HEIGHT, LETTER_WIDTH, CELL_PADDING = 32, 7.6, 26
"""In pixels."""
LONGEST_LINE = 36
"""Letters. A longer cell wraps."""
LONGEST_FIGURE = 14
"""Letters. On a slide, a column of shorter cells is set to the right, as numbers are."""


def table(
    values: pd.DataFrame,
    caption: str,
    texts: pd.DataFrame | None = None,
    classes: pd.DataFrame | None = None,
    sortable: bool = True,
) -> Component:
    """The first `MAX_ROWS` rows of a table.

    Args:
        values: The cells, which decide the order when a column is sorted.
        caption: The table's name for a screen reader.
        texts: What each cell shows, if not its value.
        classes: A CSS class for each cell.
        sortable: Whether a click on a heading sorts by its column.
    """
    shown = values.head(MAX_ROWS)
    texts = shown.astype(object).fillna("").map(str) if texts is None else texts
    fields, columns = {}, []
    for index, (name, column) in enumerate(shown.items()):
        text = texts.iloc[: len(shown), index].tolist()
        column = column.infer_objects()
        numeric = is_numeric_dtype(column) and not is_bool_dtype(column)
        # Ranks are plain numbers, whatever the values are: infinite, missing or text.
        fields[f"rank{index}"] = _ranks(column if numeric else _naturally(column))
        fields[f"text{index}"] = text
        columns.append(_column(index, str(name), text, numeric))
        if classes is not None:
            fields[f"class{index}"] = classes.iloc[: len(shown), index].tolist()
            columns[-1]["cellClass"] = {"function": f"params.data.class{index}"}
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]
    cut = f"The first {MAX_ROWS:,} of {len(values):,} rows." if len(values) > MAX_ROWS else ""
    parts = [grid(rows, columns, sortable), cut and html.P(cut, className="hint")]
    return html.Div(parts, className="table", role="group", **named(caption))


def grid(
    rows: list[dict[str, Any]], columns: list[dict[str, Any]], sortable: bool = True, **more: Any
) -> Component:
    """A grid from AG Grid's own `rowData` and `columnDefs`, for a table that can be edited."""
    short = len(rows) <= ROWS_IN_SIGHT
    options = {
        "domLayout": "autoHeight" if short else "normal",
        "rowHeight": ROW_HEIGHT,
        "animateRows": False,
        "enableCellTextSelection": True,
        "suppressFieldDotNotation": True,
        "suppressMovableColumns": True,
    }
    return AgGrid(
        rowData=rows,
        columnDefs=columns,
        defaultColDef={"sortable": sortable, "wrapHeaderText": True, "autoHeaderHeight": True},
        dashGridOptions=options,
        style={"height": None if short else height(len(rows))},
        **more,
    )


def plain_table(texts: pd.DataFrame, total: int) -> Component:
    """For a slide, where a table is a picture: `texts` are the first of its `total` rows."""
    figures = [column.str.len().max() <= LONGEST_FIGURE for _, column in texts.items()]
    sides = ["", *("number" if figure else "" for figure in figures[1:])]

    def row(cell: type[html.Th | html.Td], cells: Any) -> Component:
        return html.Tr([cell(one, className=side) for one, side in zip(cells, sides, strict=True)])

    cut = f"The first {len(texts)} of {total:,} rows." if len(texts) < total else None
    head, body = row(html.Th, texts.columns), [row(html.Td, cells) for cells in texts.to_numpy()]
    return html.Table([html.Caption(cut), html.Thead(head), html.Tbody(body)], className="plain")


def height(rows: int) -> int:
    """About the pixels that a table takes."""
    return ROW_HEIGHT * (min(rows, ROWS_IN_SIGHT) + 1)


def _column(index: int, name: str, text: list[str], numeric: bool) -> dict[str, Any]:
    longest = max(map(len, text), default=0)
    # A heading wraps between its words, which are bold and may be in capitals.
    words = (len(word) * (1.3 if word.isupper() else 1.05) for word in name.split())
    letters = max(min(longest, LONGEST_LINE), len(name) / 2 + 2, *words)
    width = round(letters * LETTER_WIDTH + CELL_PADDING)
    column = {"headerName": name, "field": f"rank{index}", "minWidth": width, "flex": width}
    column["valueFormatter"] = {"function": f"params.data.text{index}"}
    if longest > LONGEST_LINE:
        column |= {"wrapText": True, "autoHeight": True, "flex": longest * LETTER_WIDTH}
    return column | ({"type": "rightAligned"} if numeric else {})


def _naturally(labels: pd.Series) -> pd.Series:
    """Text that sorts as people expect: Q2 before Q10, and whatever the case."""
    text = labels.astype(str).str.casefold()
    return text.str.replace(r"\d+", lambda digits: digits[0].zfill(12), regex=True)


def _ranks(values: pd.Series) -> list[int]:
    """Each value's place in the sorted column, with missing values first."""
    return values.rank(method="dense").fillna(0).astype(int).tolist()
