"""The report: one HTML file that opens offline, prints cleanly and holds no examinee ids."""

from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from speeddash.figures.theme import FONT, LIGHT, config
from speeddash.findings.views import VIEWS
from speeddash.report.contents import Report
from speeddash.report.printed import TONES, numeric, verdict_table, whose
from speeddash.report.provenance import NOT_REAL, provenance, today
from speeddash.report.references import REFERENCES

PRINTED_ROWS, SHOWN_ROWS = 25, 2000
"""Beside a chart, a longer table is folded away on the screen and left off the paper."""

_templates = Environment(
    loader=PackageLoader("speeddash.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def report_html(report: Report) -> bytes:
    charts = {
        entry.name: entry.finding.figure().to_dict() | {"config": config(entry.name)}
        for entry in report.entries
        if entry.finding.figure
    }
    views = groupby(report.entries, lambda entry: entry.view)
    page = _templates.get_template("report.html").render(
        title=report.deck.title,
        simulated=NOT_REAL * report.deck.simulated,
        recommendation=report.deck.recommendation,
        today=today(),
        review=report.review,
        tolerance=report.display.tolerance,
        verdicts=verdict_table(report.rows),
        reasons=[(whose(row), row) for row in report.rows],
        views=[(key, VIEWS[key], list(entries)) for key, entries in views],
        references=REFERENCES,
        provenance=provenance(report),
        printed_rows=PRINTED_ROWS,
        shown_rows=SHOWN_ROWS,
        numeric=numeric,
        heights={name: chart["layout"]["height"] for name, chart in charts.items()},
        palette=LIGHT,
        tones=TONES,
        font=FONT,
        # Plotly writes < and / as escapes, so no label can end the script that holds it.
        charts=to_json_plotly(charts),
        plotly=get_plotlyjs(),
    )
    return page.encode()
