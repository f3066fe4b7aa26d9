"""Ability: how the groups started, and who ran out of time at each level."""

import numpy as np
import pandas as pd

from speeddash.figures.curves import AXES, Y_TITLE
from speeddash.figures.intervals import interval_chart
from speeddash.figures.lines import Line, line_chart
from speeddash.findings.caution import cautions, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.who.surface import SCALE
from speeddash.findings.words import name, p_value, paragraph, percent, percentile
from speeddash.review.by_ability import curve_for_ability
from speeddash.review.review import Review
from speeddash.review.switchers import claimed_fit, split, within

FEWEST = 10
"""A curve for fewer examinees than this is not drawn."""
LEVEL = 0.05

GROUPS = (
    "Each group's mean ability is estimated along with its switching, from the items that its "
    "examinees worked on, so a group that is weaker from the first item does not read as speeded. "
    f"The test of equal means is a Wald test over all groups, unpooled. {SCALE}"
)
RANGE = (
    "Each examinee counts by their posterior chance of having an ability in the range. These "
    "curves have no intervals, and are least sure at low abilities, where working and guessing "
    f"look alike. Groups with fewer than {FEWEST} examinees in the range are left out. {SCALE}"
)


def group_ability(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale or len(review.groups.labels) < 2:
        return []
    ability, p, method = review.ability, review.scale.ability_p_value, review.method
    weakest, ablest = (
        ability.loc[end] for end in (ability["mean"].idxmin(), ability["mean"].idxmax())
    )
    gap = (
        f"The average examinee is at {percentile(ablest['mean'])} in {name(ablest['group'])}, and "
        f"at {percentile(weakest['mean'])} in {name(weakest['group'])}."
    )
    tested = review.converged and not np.isnan(p) and (method.clears or not method.sees_guessing)
    if not tested:
        sentence = "Whether the groups were equally able cannot be told from this fit."
    elif p > LEVEL:
        sentence = "The groups show no clear difference in ability."
    else:
        sentence = f"The groups differed in ability{' from the start' * switching(review)}."
    rows = ability.set_axis(["label", "value", "low", "high", "sd"], axis="columns")
    headings = ["Group", "Mean ability", "95% low", "95% high", "Standard deviation"]
    theme, title = display.theme, "Mean ability (0 is the average examinee)"
    finding = Finding(
        key="group-ability",
        title="Were the groups equally able?",
        sentence=sentence,
        detail=paragraph(gap, f"For equal means, {p_value(p)}." if tested else ""),
        warnings=cautions(review),
        table=ability.set_axis(headings, axis="columns"),
        method=GROUPS,
        figure=lambda: interval_chart(theme, rows, theme.styles(review.groups), title),
        slide=True,
        whole=True,
    )
    return [finding]


def ability_range(review: Review, display: Display) -> list[Finding]:
    if not switching(review) or display.ability_range is None:
        return []
    (low, high), fit = display.ability_range, claimed_fit(review)
    with np.errstate(invalid="ignore"):
        curve = curve_for_ability(review.groups, fit, low, high, display.columns(review))
    curve = curve[curve["group"].isin(list(display.shown(review))) & (curve["n"] >= FEWEST)]
    styles, title = display.styles(review), "Within a range of ability"
    among = f"from {percentile(low).removesuffix(' percentile')} to {percentile(high)}"
    lines = [
        Line(str(label), styles[str(label)], *rows[["position", "affected"]].to_numpy().T)
        for label, rows in curve.groupby("group", sort=False)
    ]
    if not lines:
        sentence = f"No group has {FEWEST} examinees {among}: widen the range."
        return [Finding("ability-range", title, sentence, pd.DataFrame(), RANGE)]
    cells = display.cells(review)
    switchers, finishers = split(review, cells)
    out, stayed = (
        np.array([switchers.sum(axis=(0, 1)), finishers]) @ within(fit.nodes, low, high)[0]
    )
    size = (out + stayed) * review.groups.cell_size[cells].sum()
    table = curve.assign(n=curve["n"].round().astype(int))
    finding = Finding(
        key="ability-range",
        title=title,
        sentence=f"Of those {among} of ability, {percent(out / (out + stayed))} ran out of time.",
        detail=(
            f"They are about {size:,.0f} examinees. At all abilities it is "
            f"{percent(switchers.sum())}. These curves have no intervals, and small groups differ "
            "by chance."
        ),
        warnings=cautions(review),
        table=table.set_axis(["Group", "Position", "Examinees", "Out of time"], axis="columns"),
        method=RANGE,
        figure=lambda: line_chart(display.theme, lines, AXES["position"][0], Y_TITLE, x_format="d"),
        slide=True,
        shares=("Out of time",),
    )
    return [finding]
