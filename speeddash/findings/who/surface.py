"""Who ran out of time, and where: ability by switch point, for groups and for one examinee."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from speeddash.arrays import Floats, Ints
from speeddash.figures.surface import Surface, surface_chart
from speeddash.findings.caution import (
    NO_SIGN,
    cautions,
    hidden_design,
    no_guessing,
    no_sign,
    switching,
)
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import NEGLIGIBLE, name, paragraph, percent, percentile
from speeddash.memo import remembered
from speeddash.review import by_ability
from speeddash.review.review import Review
from speeddash.review.switchers import claimed_fit, split, within

POINT, ABILITY = "Last item worked on", "Ability"
STEP = 0.2
"""The stretch of ability that one cell of a surface stands for."""
FEWEST_FINISHERS = 0.02
"""With a smaller share, the ability of those who finished is not worth stating."""
WIDEST = 3.3
"""One examinee's chart runs this far either way in ability, unless they lie further out."""
BANDS = {
    "Ability below \N{MINUS SIGN}1": -1,
    "Ability \N{MINUS SIGN}1 to 0": 0,
    "Ability 0 to 1": 1,
    "Ability above 1": np.inf,
}
SCALE = "Ability is in standard deviations, with 0 for the average examinee."
SURFACE = (
    "The surface is the mean of the examinees' own posterior distributions of switch point and "
    "ability, held at each position to the share that the curves count. Its height is the part of "
    f"the group at one position and within {STEP} of ability, on the same scale for every group. "
    "Those who worked to the end form a ridge that would dwarf the rest. It is an estimate "
    f"without an interval. {SCALE}"
)
EXAMINEE = (
    "The posterior distribution of switch point and ability, given this examinee's answers. The "
    "ridge at the last item is the chance of never having switched. One person's answers say "
    f"little, so this is no ground for a decision about them. {SCALE}"
)


def surface(review: Review, display: Display) -> list[Finding]:
    if not switching(review):
        return []
    table, cells = _table(review, display.columns(review)), display.cells(review)
    drawn = not no_sign(review) and split(review, cells)[0].sum() >= NEGLIGIBLE
    sentence, detail = NO_SIGN if no_sign(review) else "Next to nobody ran out of time.", ""
    if hidden_design(review):
        sentence, drawn = "Where examinees ran out of time cannot be seen in this file.", False
    if drawn:
        sentence, detail = _said(review, cells, display.ridge)
    finding = Finding(
        key="surface",
        title="Who ran out of time, and where",
        sentence=sentence,
        detail=detail,
        warnings=cautions(review),
        table=table[table["Group"].isin(list(display.shown(review)))].reset_index(drop=True),
        method=SURFACE,
        figure=(lambda: _chart(review, display)) if drawn else None,
        slide=bool(drawn),
        shares=("All abilities", *BANDS),
    )
    return [finding]


def examinee(review: Review, display: Display) -> list[Finding]:
    row = display.examinee
    if not switching(review) or row is None or not 0 <= row < len(review.data.ids):
        return []
    who, fit, title = (
        f"Examinee {name(str(review.data.ids[row]))}",
        review.scale.corrected,
        "One examinee",
    )
    if np.isnan(fit.theta[row]):
        sentence = f"{who} was set aside, and has no estimate."
        return [Finding("examinee", title, sentence, pd.DataFrame(), EXAMINEE)]
    length, reached = review.data.length[row], review.data.reached[row]
    joint = review.posterior(np.array([row]))[0, : length + 1]
    chance, point = joint.sum(axis=1), np.arange(length + 1)
    out, when = chance[:-1].sum(), ""
    if out >= 0.5:
        low, middle, high = np.searchsorted(chance[:-1].cumsum() / out, [0.025, 0.5, 0.975])
        when = f"If so, it was after about item {middle} (95% interval {low} to {high})."
    near = abs(fit.nodes) <= max(WIDEST, abs(fit.theta[row]) + 1)
    own = {
        "This examinee": Surface(
            point, fit.nodes[near], (STEP * joint / np.gradient(fit.nodes))[:, near]
        )
    }
    noise = ("The test shows no clear sign of guessing, so any guessing here may be noise.",)
    finding = Finding(
        key="examinee",
        title=title,
        sentence=f"{who} has an estimated {percent(out)} chance of having run out of time.",
        detail=paragraph(when, f"Their last answer is at position {reached} of {length}."),
        warnings=cautions(review) + noise * no_guessing(review),
        table=pd.DataFrame({POINT: point, "Chance": chance} | _by_band(joint, fit.nodes)),
        method=EXAMINEE,
        figure=lambda: surface_chart(
            display.theme, own, POINT, ABILITY, display.contours, "Chance", last=int(length)
        ),
        shares=("Chance", *BANDS),
    )
    return [finding]


def _said(review: Review, cells: Ints, ridge: bool) -> tuple[str, str]:
    nodes, length = review.scale.corrected.nodes, review.groups.cell_length[cells]
    switchers, finishers = split(review, cells)
    places = np.arange(length.max()) / length[:, None]
    middle = np.quantile(places, 0.5, weights=switchers.sum(axis=2), method="inverted_cdf")
    where = f"{percent(middle)} of the way through"
    if not np.ptp(length):
        where = f"after item {middle * length[0]:.0f} of {length[0]}"
    ability = ""
    if finishers.sum() >= FEWEST_FINISHERS:
        both = switchers.sum((0, 1)), finishers
        theirs, others = (percentile(float(np.average(nodes, weights=each))) for each in both)
        ability = f"In ability they are at about {theirs}, and the others at {others}."
    rest = "form the ridge at the back" if ridge else "are left out of the chart"
    return (
        f"The {percent(switchers.sum())} who ran out of time typically stopped working {where}.",
        paragraph(ability, f"Those who did not run out {rest}."),
    )


@remembered
def _table(review: Review, by: tuple[str, ...]) -> pd.DataFrame:
    names, parts = [], []
    for label, cells in review.groups.pooled(by).items():
        switchers, finishers = split(review, cells)
        parts += [switchers.sum(axis=0), finishers]
        names += [(label, str(point)) for point in (*range(switchers.shape[1]), "Did not run out")]
    rows = np.vstack(parts)
    shares = {"All abilities": rows.sum(axis=1)} | _by_band(rows, review.scale.corrected.nodes)
    return pd.DataFrame(names, columns=["Group", POINT]).assign(**shares)


def _by_band(joint: Floats, nodes: Floats) -> dict[str, Floats]:
    return dict(zip(BANDS, within(nodes, -np.inf, *BANDS.values()) @ joint.T, strict=True))


@remembered
def _cell_surfaces(review: Review) -> tuple[Floats, Floats]:
    cells = np.arange(len(review.groups.cell_size))[:, None]
    each = [by_ability.surface(review.groups, claimed_fit(review), cell) for cell in cells]
    return each[0][0], STEP * np.stack([density for _, density in each])


def _chart(review: Review, display: Display) -> Figure:
    (abilities, density), groups = _cell_surfaces(review), review.groups
    point = np.arange(density.shape[1])
    if not display.ridge:
        density = density * (point < groups.cell_length[:, None])[:, :, None]
    surfaces = {}
    for label, cells in display.shown(review).items():
        end = groups.cell_length[cells].max() + display.ridge
        pooled = np.average(density[cells, :end], axis=0, weights=groups.cell_weight[cells])
        caption = f"{percent(split(review, cells)[0].sum())} ran out"
        surfaces[label] = Surface(point[:end], abilities, pooled, caption)
    last, colors = int(groups.cell_length[display.cells(review)].max()), display.colors(review)
    return surface_chart(
        display.theme, surfaces, POINT, ABILITY, display.contours, colors=colors, last=last
    )
