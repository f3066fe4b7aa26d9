"""Reproduce the simulation studies of Yamamoto (1995): his Table 2, and Figures 1 to 8.

    python -m benchmarks.yamamoto [--replications 20] [--out yamamoto.html]

Prints the tables, writes them with the figures to one HTML file that opens offline, and exits
with 1 if `hybrid` misses a target. Figures are of the first replication; tables are means.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import speeddash
from speeddash.figures.scatter import scatter_chart
from speeddash.figures.theme import Theme, config
from speeddash.findings.display import Display
from speeddash.findings.who.surface import surface
from speeddash.simulation.hybrid import item_names
from speeddash.simulation.yamamoto import ITEMS, studies

LAST_TEN, SWITCHERS = slice(20, None), slice(700, None)
PEOPLE = {"first 700": slice(700), "last 300": SWITCHERS, "all 1,000": slice(None)}
SWITCHING_MODELS = ("hybrid-1995", "hybrid")
OMIT = "300-omit", "irt"
FITS = [
    OMIT,
    ("300-switch", "irt"),
    *(
        (study, model)
        for study in ("300-switch", "300-step", "no-switch")
        for model in SWITCHING_MODELS
    ),
]
POSITIONS = 15, 16, 20, 21, 25, 26, 30

# The paper's Table 2, for the 2PL and for its HYBRID on 300-switch, and the most allowed `hybrid`.
PAPER = {
    "RMSD of slope, from the truth": (0.27, 0.16, None),
    "RMSD of slope": (0.21, 0.10, 0.09),
    "RMSD of difficulty, from the truth": (0.59, 0.19, None),
    "RMSD of difficulty": (0.56, 0.13, 0.07),
    "Mean deviation of ability, first 700": (-0.10, -0.05, None),
    "RMSD of ability, first 700": (0.12, 0.09, None),
    "Mean deviation of ability, last 300": (0.23, -0.01, None),
    "RMSD of ability, last 300": (0.37, 0.19, 0.13),
    "Mean deviation of ability, all 1,000": (0.0, 0.0, None),
    "RMSD of ability, all 1,000": (0.23, 0.13, 0.11),
}
PAPER_OMIT = {"RMSD of slope, from the truth": 0.16, "RMSD of difficulty, from the truth": 0.14}

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b2230; max-width: 1200px; margin: 2em auto;
  padding: 0 1em }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25em .8em; text-align: right; border-bottom: 1px solid #e6e9ef }
tbody th { text-align: left; font-weight: normal; white-space: nowrap }
.pair { display: grid; grid-template-columns: 1fr 1fr; gap: 2em }
figure { margin: 0; min-width: 0 }
figure:nth-child(n + 7) { grid-column: span 2 }
"""


def replication(seed, fits=FITS):
    """The four studies, and each (study, model)'s review."""
    simulated = studies(np.random.default_rng(seed))
    data = {name: speeddash.read(study.frame()) for name, study in simulated.items()}
    return simulated, {
        (study, model): speeddash.analyze(data[study], model, options=5, intervals=False)
        for study, model in fits
    }


def deviations(fit, omit):
    """One column of Table 2: the last ten items and the abilities, against those of 300-omit."""

    def rmsd(one, other, part):
        return np.sqrt(np.mean((one - other)[part] ** 2))

    figures = {}
    for name, own, reference, true in zip(
        ("slope", "difficulty"), (fit.a, fit.b), (omit.a, omit.b), ITEMS, strict=True
    ):
        figures[f"RMSD of {name}, from the truth"] = rmsd(own, true, LAST_TEN)
        figures[f"RMSD of {name}"] = rmsd(own, reference, LAST_TEN)
    for name, who in PEOPLE.items():
        figures[f"Mean deviation of ability, {name}"] = np.mean((omit.theta - fit.theta)[who])
        figures[f"RMSD of ability, {name}"] = rmsd(fit.theta, omit.theta, who)
    return figures


def table_2(runs):
    def column(fit):
        return pd.DataFrame(
            deviations(run[fit].scale.corrected, run[OMIT].scale.corrected) for _, run in runs
        ).mean()

    paper = pd.DataFrame(PAPER, index=["irt", "hybrid", "target"], dtype=float).T
    columns = {
        "2PL on 300-omit: paper": pd.Series(PAPER_OMIT),
        "2PL on 300-omit": column(OMIT)[list(PAPER_OMIT)],
        "2PL: paper": paper["irt"],
        "2PL": column(("300-switch", "irt")),
        "HYBRID: paper": paper["hybrid"],
        **{model: column(("300-switch", model)) for model in SWITCHING_MODELS},
        "target": paper["target"],
    }
    return pd.DataFrame(columns, index=paper.index)


def shares(runs):
    """The share affected, at the positions on either side of each true switch point."""
    rows, columns = {}, np.array(POSITIONS)
    for study in ("300-switch", "300-step", "no-switch"):
        rows[study, "truth"] = (runs[0][0][study].switch_point[:, None] < columns).mean(axis=0)
        for model in SWITCHING_MODELS:
            curves = [run[study, model].curves.affected[0, columns - 1] for _, run in runs]
            rows[study, model] = np.mean(curves, axis=0)
    return pd.DataFrame(rows, index=[f"item {position}" for position in POSITIONS]).T


def table_1(reviews):
    columns = {("truth", "a"): ITEMS[0], ("truth", "b"): ITEMS[1]}
    for study, model in FITS[:4]:
        fit = reviews[study, model].scale.corrected
        columns |= {(f"{model} on {study}", "a"): fit.a, (f"{model} on {study}", "b"): fit.b}
    return pd.DataFrame(columns, index=range(1, ITEMS.shape[1] + 1))


def figures(simulated, reviews):
    """Pairs of (caption, figure), numbered as in the paper."""
    omit, count = reviews[OMIT].scale.corrected, ITEMS.shape[1]
    items = {"names": item_names(count), "position": np.arange(1, count + 1), "worst": []}
    people = {"position": simulated["300-switch"].switch_point, "shade_title": "True switch point"}
    panels = [
        (1, "a", "Slope", items),
        (3, "b", "Difficulty", items),
        (5, "theta", "Ability", people),
    ]
    for number, field, name, look in panels:
        for step, model in enumerate(("irt", "hybrid")):
            x, y = (
                getattr(omit, field),
                getattr(reviews["300-switch", model].scale.corrected, field),
            )
            label = "2PL" if model == "irt" else model
            titles = f"{name}: 2PL on 300-omit", f"{name}: {label} on 300-switch"
            yield (
                f"Figure {number + step}. {titles[1]}",
                scatter_chart(Theme(), x, y, *titles, **look),
            )
    for number, study in ((7, "300-switch"), (8, "300-step")):
        for model in SWITCHING_MODELS:
            figure = surface(reviews[study, model], Display())[0].figure()
            yield f"Figure {number}. Ability by switch point: {model} on {study}", figure


def page(tables, charts):
    parts = [
        f"<h2>{title}</h2>{table.to_html(**_NUMBERS, border=0)}" for title, table in tables.items()
    ]
    drawn = [
        f"<figure><h3>{caption}</h3>"
        + figure.to_html(
            config=config(), include_plotlyjs=index == 0, full_html=False, validate=False
        )
        + "</figure>"
        for index, (caption, figure) in enumerate(charts)
    ]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        f"<title>Yamamoto (1995), reproduced</title><style>{STYLE}</style>"
        "<h1>Yamamoto (1995), reproduced</h1><p>All data is simulated from the paper's Table 1. "
        "In 300-switch, the last 300 of 1,000 examinees guess after item 20; in 300-omit those "
        "answers are missing; in 300-step, 100 each guess after items 15, 20 and 25. Deviations "
        "are the 300-omit calibration minus that of 300-switch, on the last ten items.</p>"
        f"{parts[0]}{parts[1]}<h2>Figures, from the first replication</h2>"
        f'<div class="pair">{"".join(drawn)}</div>{parts[2]}</html>'
    )


_NUMBERS = {"float_format": "{:z.3f}".format, "na_rep": ""}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replications", type=int, default=20)
    parser.add_argument("--out", type=Path, default=Path("yamamoto.html"))
    parser.add_argument("--seed", type=int, default=0, help="of the first replication")
    arguments = parser.parse_args()
    runs = [replication(arguments.seed + n) for n in range(arguments.replications)]
    recovery, mean = table_2(runs), f"mean of {len(runs)} replications"
    tables = {f"Table 2, {mean}": recovery, f"Share affected, {mean}": shares(runs)}
    for title, table in tables.items():
        print(f"{title}\n{table.to_string(**_NUMBERS)}\n")
    tables["Table 1, from the first replication"] = table_1(runs[0][1])
    arguments.out.write_text(page(tables, figures(*runs[0])), encoding="utf-8")

    unconverged = sum(not review.converged for _, run in runs for review in run.values())
    missed = recovery.index[recovery["hybrid"] > recovery["target"]]
    print(f"Wrote {arguments.out}. Fits that did not converge: {unconverged}.")
    print(f"Targets missed: {'; '.join(missed) or 'none'}.")
    sys.exit(bool(len(missed)))


if __name__ == "__main__":
    main()
