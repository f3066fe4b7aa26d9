"""The indices that a board already knows, and why they can pass what the model does not."""

import pandas as pd
from plotly.graph_objects import Figure

from speeddash.figures.lines import Line, stroke
from speeddash.figures.panels import panel_chart
from speeddash.figures.theme import Style
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import fitting, listed, name, names, percent
from speeddash.review.indices import ETS, RUN, blank_rates, indices
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, UNSURE, verdicts

HEADINGS = {
    "group": "Group",
    "n": "Examinees",
    "ets_rule": "Passes the ETS rule",
    "reach_three_quarters": "Reach 75% of items",
    "finish": "Finish",
    "item_80_reach": "Item that 80% reach",
    "omitted": "Omitted",
    "not_reached": "Not reached",
    "gulliksen": "Gulliksen's ratio",
    "stafford": "Stafford's quotient",
    "final_run": "End on a run",
    "middle_run": "Run halfway",
}
SHARES = (
    *("reach_three_quarters", "finish", "omitted", "not_reached"),
    *("stafford", "final_run", "middle_run"),
)
BLANKS = (
    "An item is not reached if it and all after it are blank, and omitted if it is blank before "
    "the examinee's last answer."
)
DEFINITIONS = (
    "The ETS rule asks that virtually all examinees (here 95%) reach 75% of the items, and that "
    f"80% finish; it is applied to the shares as they are, without an interval. {BLANKS} Errors "
    "are wrong, omitted and not-reached items together. Gulliksen's ratio is the standard "
    "deviation of the number not reached over that of the number of errors, among forms of one "
    "length. Stafford's quotient is the share of all errors that are items not reached. Both are "
    "0 for a pure power test and 1 for a pure speed test. The ratio can pass 1 in between, "
    "since those who reach fewer items also get fewer wrong."
)
RUNS = (
    f" A run is {RUN} answers in a row on one option, not all right. More runs at the end than "
    "halfway suggest that the rest was filled in."
)


def traditional(review: Review, display: Display) -> list[Finding]:
    table = _shown(indices(review, display.columns(review)), review, display)
    finding = Finding(
        key="indices",
        title="The traditional indices",
        sentence=_rule(table),
        detail=_disagreement(review, display, table),
        table=table[[key for key in HEADINGS if key in table]].rename(columns=HEADINGS),
        method=DEFINITIONS + (RUNS if "final_run" in table else ""),
        shares=tuple(HEADINGS[key] for key in SHARES if key in table),
    )
    return [finding]


def blanks_by_item(review: Review, display: Display) -> list[Finding]:
    rates = _shown(blank_rates(review, display.columns(review)), review, display)
    drawn = rates[["omitted", "not_reached"]].to_numpy().any()
    finding = Finding(
        key="blanks-by-item",
        title="Omitted and not reached, by item",
        sentence=_highest(
            rates, "not_reached", "left unreached", "Everyone reached the last item."
        ),
        detail=_highest(rates, "omitted", "skipped", "Nobody skipped an item."),
        table=rates.rename(columns=HEADINGS | {"item": "Item", "position": "Position"}),
        method=f"{BLANKS} Both are shares of those who were given the item.",
        figure=lambda: _chart(review, display, rates),
        shares=("Omitted", "Not reached"),
    )
    return [finding] if drawn else []


def _shown(table: pd.DataFrame, review: Review, display: Display) -> pd.DataFrame:
    return table[table["group"].isin(list(display.shown(review)))].reset_index(drop=True)


def _rule(table: pd.DataFrame) -> str:
    passing = table["group"][table["ets_rule"]]
    if len(table) == 1:
        row = table.iloc[0]
        return (
            f"The test {'passes' if row['ets_rule'] else 'fails'} the ETS rule: "
            f"{row['reach_three_quarters']:.1%} reach three quarters of the items, and "
            f"{row['finish']:.1%} finish."
        ).replace(".0%", "%")
    if len(passing) in (0, len(table)):
        return (
            f"{'Every' if len(passing) else 'No'} group passes the ETS rule, which counts blanks."
        )
    return f"The ETS rule, which counts blanks, passes only {names(list(passing))}."


def _disagreement(review: Review, display: Display, table: pd.DataFrame) -> str:
    """Judged at the rule's own tolerance, so that only the guessing and the interval differ."""
    passing = set(table["group"][table["ets_rule"]])
    judged = [v for v in verdicts(review, ETS, display.columns(review)) if v.label in passing]
    for outcome, claim in ((FAILS, "fails"), (UNSURE, "cannot clear")):
        if labels := [verdict.label for verdict in judged if verdict.outcome == outcome]:
            whom = "it" if len(table) == 1 else listed(map(name, labels))
            why = "" if outcome == FAILS else ", nor does it allow for chance"
            return (
                f"This review {claim} {whom}. The rule counts blanks only, so it does not see "
                f"those who run out of time and fill in the rest{why}."
            )
    return ""


def _highest(rates: pd.DataFrame, column: str, verb: str, otherwise: str) -> str:
    row = rates.iloc[len(rates) - 1 - int(rates[column].to_numpy()[::-1].argmax())]
    if not row[column]:
        return otherwise
    most = f"The item most often {verb} is {name(row['item'])}, by {percent(row[column])}"
    return fitting(f"{most} of {name(row['group'])}.", f"{most} of a group.")


def _chart(review: Review, display: Display, rates: pd.DataFrame) -> Figure:
    theme, colors = display.theme, display.colors(review)
    panels: dict[str, list] = {}
    for label, part in rates.groupby("group", sort=False):
        kinds = {
            "not_reached": Style(theme.palette.ink),
            "omitted": Style(theme.palette.muted, "dot"),
        }
        panels[str(label)] = [
            stroke(theme, Line(HEADINGS[kind], style, *part[["position", kind]].to_numpy().T))
            | {"showlegend": not panels}
            for kind, style in kinds.items()
        ]
    top = max(rates["omitted"].max(), rates["not_reached"].max(), 0.05)
    x_axis = {"title": {"text": "Position in the test"}, "range": [1, rates["position"].max()]}
    y_axis = {"title": {"text": "Share of the group"}, "range": [-0.02 * top, 1.05 * top]}
    return panel_chart(
        theme,
        dict(panels),
        x_axis | {"showgrid": False},
        y_axis | {"tickformat": ".1~%"},
        colors,
        showlegend=True,
    )
