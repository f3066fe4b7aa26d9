"""Who ran out of time, and where: ability by switch point, for groups and for one examinee."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.arrays import Floats, Ints
from speeddash.figures.surface import Surface, surface_chart
from speeddash.findings.caution import NO_SIGN, caution, no_sign, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import percent
from speeddash.memo import remembered
from speeddash.review import by_ability
from speeddash.review.review import Review

POINT, ABILITY = "Last item worked on", "Ability"
STEP = 0.2
"""The stretch of ability that one cell of a surface stands for."""
BANDS = {
    "Ability below \N{MINUS SIGN}1": -1,
    "Ability \N{MINUS SIGN}1 to 0": 0,
    "Ability 0 to 1": 1,
    "Ability above 1": np.inf,
}
SCALE = "Ability is in standard deviations, with 0 for the average examinee."
SURFACE = (
    "The surface is the mean of the examinees' own posterior distributions of switch point and "
    f"ability. Its height is the share of the group at one position and within {STEP} of ability, "
    "on the same scale for every group. Those who worked to the end form a ridge that would dwarf "
    f"the rest. It is an estimate without an interval. {SCALE}"
)
EXAMINEE = (
    "The posterior distribution of switch point and ability, given this examinee's answers. The "
    "ridge at the last item is the chance of never having switched. One person's answers say "
    f"little, so this is no ground for a decision about them. {SCALE}"
)


def surface(review: Review, display: Display) -> list[Finding]:
    if not switching(review):
        return []
    shown = display.shown(review)
    table = _table(review, display.columns(review))
    finding = Finding(
        key="surface",
        title="Who ran out of time, and where",
        sentence=_sentence(review, np.concatenate(list(shown.values())), display.ridge),
        table=table[table["Group"].isin(list(shown))].reset_index(drop=True),
        method=SURFACE,
        figure=lambda: _chart(review, display),
        slide=True,
        shares=("All abilities", *BANDS),
    )
    return [finding]


def examinee(review: Review, display: Display) -> list[Finding]:
    row = display.examinee
    if not switching(review) or row is None or not 0 <= row < len(review.data.ids):
        return []
    who, fit, title = f"Examinee “{review.data.ids[row]}”", review.scale.corrected, "One examinee"
    if np.isnan(fit.theta[row]):
        sentence = f"{who} was set aside, and has no estimate."
        return [Finding("examinee", title, sentence, pd.DataFrame(), EXAMINEE)]
    length, reached = review.data.length[row], review.data.reached[row]
    joint = review.posterior(np.array([row]))[0, : length + 1]
    chance, point = joint.sum(axis=1), np.arange(length + 1)
    sentence = (
        f"{who} has an estimated {percent(chance[:-1].sum())} chance of having run out of time"
    )
    if chance[:-1].sum() >= 0.5:
        low, middle, high = np.searchsorted(
            chance[:-1].cumsum() / chance[:-1].sum(), [0.025, 0.5, 0.975]
        )
        sentence += f", if so after about item {middle} (95% interval {low} to {high})"
    sentence += f". Their last answer is at position {reached} of {length}.{caution(review)}"
    near = abs(fit.nodes) <= max(3.3, abs(fit.theta[row]) + 1)
    own = Surface(point, fit.nodes[near], (STEP * joint / np.gradient(fit.nodes))[:, near])
    finding = Finding(
        key="examinee",
        title=title,
        sentence=sentence,
        table=pd.DataFrame({POINT: point, "Chance": chance} | _by_band(joint, fit.nodes)),
        method=EXAMINEE,
        figure=lambda: surface_chart(
            display.theme, {"This examinee": own}, POINT, ABILITY, display.contours, "Chance"
        ),
        shares=("Chance", *BANDS),
    )
    return [finding]


def _sentence(review: Review, cells: Ints, ridge: bool) -> str:
    nodes, length = review.scale.corrected.nodes, review.groups.cell_length[cells]
    switchers, finishers = split(review, cells)
    left_out = "form the ridge at the back" if ridge else "are left out of the chart"
    rest = f"The estimated {percent(finishers.sum())} who worked to the end {left_out}."
    if no_sign(review):
        return f"{NO_SIGN} The surface may be only noise. {rest}{caution(review)}"
    if switchers.sum() < 0.005:
        return f"By the estimates, next to nobody ran out of time. {rest}{caution(review)}"
    same = np.ptp(length) == 0
    places = np.arange(length.max()) / length[:, None]
    middle = np.quantile(places, 0.5, weights=switchers.sum(axis=2), method="inverted_cdf")
    where = (
        f"after item {middle * length[0]:.0f}" if same else f"{percent(middle)} of the way through"
    )
    sentence = f"Those who ran out of time typically stopped working {where}."
    if finishers.sum() >= 0.02:
        theirs, others = (np.average(nodes, weights=w) for w in (switchers.sum((0, 1)), finishers))
        sentence += f" Their ability is about {theirs:z.1f}, and the others' {others:z.1f}."
    return f"{sentence} {rest}{caution(review)}"


def split(review: Review, cells: Ints) -> tuple[Floats, Floats]:
    """The shares of `cells` who switched (cells, switch points, nodes) and did not (nodes,)."""
    size, length = review.groups.cell_size[cells], review.groups.cell_length[cells]
    joint = review.scale.corrected.joint[cells] * (size / size.sum())[:, None, None]
    finishers = joint[np.arange(len(cells)), length].sum(axis=0)
    joint[np.arange(len(cells)), length] = 0
    return joint[:, : length.max()], finishers


@remembered
def _table(review: Review, by: tuple[str, ...]) -> pd.DataFrame:
    names, parts = [], []
    for label, cells in review.groups.pooled(by).items():
        switchers, finishers = split(review, cells)
        parts += [switchers.sum(axis=0), finishers]
        names += [
            (label, str(point)) for point in (*range(switchers.shape[1]), "Worked to the end")
        ]
    rows = np.vstack(parts)
    shares = {"All abilities": rows.sum(axis=1)} | _by_band(rows, review.scale.corrected.nodes)
    return pd.DataFrame(names, columns=["Group", POINT]).assign(**shares)


def _by_band(joint: Floats, nodes: Floats) -> dict[str, Floats]:
    return dict(zip(BANDS, within(nodes, -np.inf, *BANDS.values()) @ joint.T, strict=True))


def within(nodes: Floats, *edges: float) -> Floats:
    """(ranges, nodes) the part of each node's stretch of ability between one edge and the next."""
    below = np.clip((np.array(edges)[:, None] - nodes) / np.gradient(nodes) + 0.5, 0, 1)
    return np.diff(below, axis=0)


@remembered
def _cell_surfaces(review: Review) -> tuple[Floats, Floats]:
    each = [
        by_ability.surface(review.groups, review.scale.corrected, np.array([cell]))
        for cell in range(len(review.groups.cell_size))
    ]
    return each[0][0], STEP * np.stack([density for _, density in each])


def _chart(review: Review, display: Display) -> Figure:
    (abilities, density), groups = _cell_surfaces(review), review.groups
    point = np.arange(density.shape[1])
    if not display.ridge:
        density = density * (point < groups.cell_length[:, None])[:, :, None]
    surfaces = {}
    for label, cells in display.shown(review).items():
        end = groups.cell_length[cells].max() + display.ridge
        pooled = np.average(density[cells, :end], axis=0, weights=groups.cell_size[cells])
        surfaces[label] = Surface(point[:end], abilities, pooled)
    colors = display.colors(review)
    return surface_chart(display.theme, surfaces, POINT, ABILITY, display.contours, colors=colors)
