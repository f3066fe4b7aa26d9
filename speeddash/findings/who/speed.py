"""The time-limit model's account of examinees: how far they got, and how precisely."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.figures.scatter import scatter_chart
from speeddash.figures.surface import Surface, surface_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import paragraph, percent
from speeddash.inference.profile import Z
from speeddash.review import speeds
from speeddash.review.review import Review
from speeddash.review.speeds import fluidity_density

WEAK, SUSPECT = 0.1, -0.4
"""Correlations: one too weak to mention, and one that suggests guessing."""
FLUIDITY = (
    "Fluidity is ability with the time taken allowed for: precision plus the logarithm of speed, "
    "scaled by alpha. For those who finished it is a lower bound, since time may have been left."
)
SURFACE = (
    "The height is the share of the group at one number of items finished and one step of "
    f"estimated fluidity, lightly smoothed, on the same scale for every group. {FLUIDITY}"
)
TRADE = (
    "Speed is (items finished + 1/2) / minutes. Precision is the Rasch ability on the items "
    "finished, with skipped items wrong. The correlation is of the estimates, with speed on a "
    "logarithmic scale, and is taken within each limit. Chance alone makes it a little "
    "negative: whoever happened to get further spent less time on each item."
)


def speed(review: Review, display: Display) -> list[Finding]:
    if not review.fit.speeds or shown_persons(review, display).empty:
        return []
    return [_surface(review, display), _speed_and_precision(review, display)]


def shown_persons(review: Review, display: Display) -> pd.DataFrame:
    return speeds.members(review, display.cells(review))


def _surface(review: Review, display: Display) -> Finding:
    rows = []
    for label, cells in display.shown(review).items():
        part, size = speeds.members(review, cells), review.groups.cell_size[cells].sum()
        by_stop = part.groupby("finished")["fluidity"].agg(["size", "mean"]).reset_index()
        rows.append(by_stop.assign(size=by_stop["size"] / size, group=label))
    headings = {
        "group": "Group",
        "finished": "Items finished",
        "size": "Share of group",
        "mean": "Mean fluidity",
    }
    persons = shown_persons(review, display)
    ordered = persons["finished"].to_numpy()[persons["fluidity"].to_numpy().argsort()]
    quarter = max(len(ordered) // 4, 1)
    low, high = np.median(ordered[:quarter]), np.median(ordered[-quarter:])
    ridge = "form the ridge at the back" if display.ridge else "are left out of the chart"
    finishing = persons["lower_bound"].mean()
    typically = f"The least fluent quarter typically finished {low:.0f}"
    return Finding(
        key="surface",
        title="How far examinees got, by fluidity",
        sentence=f"{typically} items, and the most fluent {high:.0f}.",
        detail=f"The {percent(finishing)} who finished {ridge}."
        if finishing
        else "Nobody finished.",
        table=pd.concat(rows, ignore_index=True)[list(headings)].rename(columns=headings),
        method=SURFACE,
        figure=lambda: _surface_chart(review, display),
        slide=True,
        shares=("Share of group",),
    )


def _surface_chart(review: Review, display: Display) -> Figure:
    (grid, counts), groups = fluidity_density(review), review.groups
    finished = np.arange(counts.shape[1])
    if not display.ridge:
        counts = counts * (finished < groups.cell_length[:, None])[:, :, None]
    surfaces = {}
    for label, cells in display.shown(review).items():
        end = groups.cell_length[cells].max() + display.ridge
        share = counts[cells, :end].sum(axis=0) / groups.cell_size[cells].sum()
        surfaces[label] = Surface(finished[:end], grid, share)
    titles, colors = ("Items finished", "Fluidity"), display.colors(review)
    return surface_chart(display.theme, surfaces, *titles, display.contours, colors=colors)


def _speed_and_precision(review: Review, display: Display) -> Finding:
    persons = shown_persons(review, display)
    r = _correlation(persons)
    clear = abs(r) * np.sqrt(len(persons)) >= Z and abs(r) >= WEAK
    relation = f"{'more' if r > 0 else 'less'} precise than" if clear else "about as precise as"
    guessing = "The fastest may have been guessing, which the HYBRID model can check."
    detail = paragraph(
        "" if np.isnan(r) else f"The correlation is {r:z.2f}.",
        guessing if clear and r < SUSPECT else "",
    )
    means = speeds.means(review, display.shown(review))
    table = pd.DataFrame(
        {
            "Group": means["group"],
            "Mean items a minute": means["speed"],
            "Mean precision": means["precision"],
            "Correlation": [
                _correlation(speeds.members(review, c)) for c in display.shown(review).values()
            ],
        }
    )
    return Finding(
        key="speed-precision",
        title="Speed against precision",
        sentence=f"Faster examinees were {relation} slower ones.",
        detail=detail,
        table=table,
        method=TRADE,
        figure=lambda: scatter_chart(
            display.theme,
            persons["speed"],
            persons["precision"],
            "Speed (items a minute)",
            "Precision",
            position=persons["fluidity"],
            shade_title="Fluidity",
            identity=False,
        ),
    )


def _correlation(persons: pd.DataFrame) -> float:
    limit, _ = pd.factorize(persons["minutes"])
    speed, precision = (
        values - (np.bincount(limit, values) / np.bincount(limit))[limit]
        for values in (np.log(persons["speed"].to_numpy()), persons["precision"].to_numpy())
    )
    scale = np.sqrt((speed @ speed) * (precision @ precision))
    return float(speed @ precision / scale) if scale > 1e-9 else np.nan
