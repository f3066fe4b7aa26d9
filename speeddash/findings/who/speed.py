"""The time-limit model's account of examinees: how far, how precisely, and how fluently."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.figures.intervals import interval_chart
from speeddash.figures.scatter import scatter_chart
from speeddash.figures.surface import Surface, surface_chart
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import name, percent
from speeddash.review import speeds
from speeddash.review.review import Review
from speeddash.review.speeds import fluidity_density, ranks

FAR = 10
"""A move of more than this many percentile ranks is worth counting."""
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
MEANS = (
    f"{FLUIDITY} All groups share one scale, so where limits were assigned at random, and few "
    "finish, mean fluidity should agree although speed and precision may not. Intervals are 95%."
)
RANKS = (
    "Percentile ranks are among all examinees of the file. Number right counts unreached items as "
    f"wrong, so it rewards a longer limit. {FLUIDITY} It describes the test, and is no score to "
    "report."
)


def who(review: Review, display: Display) -> list[Finding]:
    if not review.fit.speeds or _everyone(review, display).empty:
        return []
    return [_surface(review, display), _speed_and_precision(review, display)]


def scores(review: Review, display: Display) -> list[Finding]:
    if not review.fit.speeds or _everyone(review, display).empty:
        return []
    return [_ranks(review, display), _mean_fluidity(review, display)]


def _everyone(review: Review, display: Display) -> pd.DataFrame:
    return speeds.members(review, np.concatenate(list(display.shown(review).values())))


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
    persons = _everyone(review, display)
    ordered = persons["finished"].to_numpy()[persons["fluidity"].to_numpy().argsort()]
    quarter = max(len(ordered) // 4, 1)
    low, high = np.median(ordered[:quarter]), np.median(ordered[-quarter:])
    ridge = "form the ridge at the back" if display.ridge else "are left out of the chart"
    finishing = persons["lower_bound"].mean()
    sentence = (
        f"The quarter with the lowest fluidity typically finished {low:.0f} items, and the quarter "
        f"with the highest {high:.0f}. "
    ) + (f"The {percent(finishing)} who finished {ridge}." if finishing else "Nobody finished.")
    return Finding(
        key="surface",
        title="How far examinees got, by fluidity",
        sentence=sentence,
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
    persons = _everyone(review, display)
    r = _correlation(persons)
    if abs(r) * np.sqrt(len(persons)) < 2 or abs(r) < 0.1 or np.isnan(r):
        sentence = "Faster examinees were about as precise as slower ones"
    else:
        sentence = f"Faster examinees were {'more' if r > 0 else 'less'} precise than slower ones"
    sentence += "." if np.isnan(r) else f" (correlation {r:z.2f})."
    if r < -0.4 and abs(r) * np.sqrt(len(persons)) >= 2:
        sentence += " The fastest may have been guessing, which the HYBRID model can check."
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
        sentence=sentence,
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


def _ranks(review: Review, display: Display) -> Finding:
    ranked, rows = ranks(review), []
    for label, cells in display.shown(review).items():
        move = ranked["move"][speeds.members(review, cells).index]
        rows.append((label, move.mean(), (move > FAR).mean(), (move < -FAR).mean()))
    rise, fall = f"Rise by more than {FAR}", f"Fall by more than {FAR}"
    table = pd.DataFrame(rows, columns=["Group", "Mean move in percentile ranks", rise, fall])
    persons = _everyone(review, display)
    shown = ranked.loc[persons.index]
    moved = (shown["move"].abs() > FAR).mean()
    sentence = (
        f"Ranked by fluidity instead of number right, {percent(moved)} "
        f"of examinees move by more than {FAR} percentile ranks."
    )
    label, move, *_ = max(rows, key=lambda row: np.nan_to_num(row[1]))
    if len(rows) > 1 and move >= 2:
        sentence += f" Those in {name(label)} gain most: {move:.0f} ranks on average."
    return Finding(
        key="ranks",
        title="Ranks by number right and by fluidity",
        sentence=sentence,
        table=table,
        method=RANKS,
        figure=lambda: scatter_chart(
            display.theme,
            shown["number_right"],
            shown["fluidity"],
            "Percentile rank by number right",
            "Percentile rank by fluidity",
            position=persons["finished"],
            shade_title="Items finished",
        ),
        slide=True,
        shares=(rise, fall),
    )


def _mean_fluidity(review: Review, display: Display) -> Finding:
    means = speeds.means(review, display.shown(review))
    known = means.dropna(subset="fluidity").sort_values("fluidity")
    low, high = known.iloc[0], known.iloc[-1]
    sentence = f"Mean fluidity is {low['fluidity']:z.2f}."
    if len(known) > 1:
        apart = known["low"].max() > known["high"].min()
        sentence = (
            f"Mean fluidity runs from {low['fluidity']:z.2f} in {name(low['group'])} to "
            f"{high['fluidity']:z.2f} in {name(high['group'])}, and the intervals "
            f"{'do not all overlap' if apart else 'overlap'}."
        )
    if (most := means["lower_bound"].max()) >= 0.05:
        whom = f"Up to {percent(most)} of a group" if len(means) > 1 else percent(most)
        sentence += f" {whom} finished, so read a mean as a lower bound."
    headings = {
        "group": "Group",
        "n": "Examinees",
        "finished": "Mean items finished",
        "lower_bound": "Finished all",
        "fluidity": "Mean fluidity",
        "low": "Low",
        "high": "High",
    }
    rows = means.rename(columns={"group": "label", "fluidity": "value"})
    styles = display.styles(review)
    return Finding(
        key="mean-fluidity",
        title="Fluidity by group",
        sentence=sentence,
        table=means[list(headings)].rename(columns=headings),
        method=MEANS,
        figure=None
        if len(means) == 1
        else lambda: interval_chart(display.theme, rows, styles, "Mean fluidity", reference=None),
        shares=("Finished all",),
    )
