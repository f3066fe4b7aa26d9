"""The report: one HTML file that opens offline, prints cleanly and holds no examinee ids."""

from dataclasses import replace
from datetime import date

from jinja2 import Environment, PackageLoader, StrictUndefined
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from speeddash.figures.theme import FONT, LIGHT, config
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.verdict.conditions import shown_verdicts
from speeddash.findings.views import VIEWS, everything
from speeddash.report.provenance import provenance
from speeddash.report.references import REFERENCES
from speeddash.review.review import Review
from speeddash.review.verdict import place

PRINTED_ROWS, SHOWN_ROWS = 25, 2000
"""Beside a chart, a longer table is folded away on the screen and left off the paper."""

_templates = Environment(
    loader=PackageLoader("speeddash.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def report_html(review: Review, display: Display, title: str) -> str:
    # Contours, since paper cannot be turned and a reader's browser may lack WebGL.
    display = replace(display, dark=False, large=False, contours=True)
    views = everything(review, display)
    charts = {
        finding.key: finding.figure().to_dict() | {"config": config(finding.key)}
        for view in views.values()
        for finding in view
        if finding.figure
    }
    shown = display.shown(review)
    return _templates.get_template("report.html").render(
        title=title,
        today=date.today(),
        review=review,
        tolerance=display.tolerance,
        hidden=[label for label in display.styles(review) if label not in shown],
        verdicts=shown_verdicts(review, display),
        views=[(key, VIEWS[key], found) for key, found in views.items()],
        model=review.method,
        references=REFERENCES,
        provenance=provenance(review),
        printed_rows=PRINTED_ROWS,
        shown_rows=SHOWN_ROWS,
        numeric=_numeric,
        place=place,
        heights={key: chart["layout"]["height"] for key, chart in charts.items()},
        palette=LIGHT,
        font=FONT,
        # Plotly writes < and / as escapes, so no label can end the script that holds it.
        charts=to_json_plotly(charts),
        plotly=get_plotlyjs(),
    )


def _numeric(finding: Finding) -> list[bool]:
    return [is_numeric_dtype(kind) and not is_bool_dtype(kind) for kind in finding.table.dtypes]
