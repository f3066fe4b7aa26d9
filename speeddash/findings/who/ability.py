"""Ability: how the groups started, who ran out of time at each level, and what time did to it."""

import numpy as np
import pandas as pd

from speeddash.figures.curves import AXES, Y_TITLE
from speeddash.figures.intervals import interval_chart
from speeddash.figures.lines import Line, line_chart
from speeddash.figures.scatter import scatter_chart
from speeddash.findings.caution import caution, no_guessing, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.who.surface import SCALE, split, within
from speeddash.findings.words import name, p_value, percent
from speeddash.review.review import Review

MOVED = 0.2
"""A change in ability of about one standard error, which Yamamoto counts too."""
FEWEST = 10
"""A curve for fewer examinees than this is not drawn."""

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
SCATTER = (
    "Ordinary ability comes from the same item curves fitted with no switching, so it takes "
    "guesses for real attempts. Corrected ability discounts the answers that were probably "
    "guessed. Both are posterior means, and neither counts an item that was not reached. The "
    f"average is 0 either way, so when some rise, others fall. {SCALE}"
)


def group_ability(review: Review, display: Display) -> list[Finding]:
    if not review.fit.scale or len(review.groups.labels) < 2:
        return []
    ability, p = review.ability, review.scale.ability_p_value
    ranked = ability.sort_values("mean")
    weakest, ablest = ranked.iloc[0], ranked.iloc[-1]
    gap = (
        f"{name(ablest['group'])} is an estimated {ablest['mean'] - weakest['mean']:.2f} standard "
        f"deviations above {name(weakest['group'])}"
    )
    if (
        not review.converged
        or np.isnan(p)
        or (review.method.sees_guessing and not review.method.clears)
    ):
        sentence = f"The widest gap in ability: {gap}.{caution(review)}"
    elif p > 0.05:
        sentence = (
            f"The groups show no clear difference in ability ({p_value(p)}). Widest gap: {gap}."
        )
    elif switching(review):
        sentence = f"The groups differed in ability from the start ({p_value(p)}): {gap}."
    else:
        sentence = f"The groups differ in ability ({p_value(p)}): {gap}. Guessing may add to that."
    cells = np.concatenate(list(display.shown(review).values()))
    shown = ability.iloc[np.unique(review.groups.cell_group[cells])]
    rows = shown.set_axis(["label", "value", "low", "high", "sd"], axis="columns")
    headings = ["Group", "Mean ability", "95% low", "95% high", "Standard deviation"]
    theme = display.theme
    finding = Finding(
        key="group-ability",
        title="Were the groups equally able?",
        sentence=sentence,
        table=shown.set_axis(headings, axis="columns"),
        method=GROUPS,
        figure=lambda: interval_chart(
            theme, rows, theme.styles(review.groups), "Mean ability (0 is the average examinee)"
        ),
        slide=True,
    )
    return [finding]


def ability_range(review: Review, display: Display) -> list[Finding]:
    if not switching(review) or display.ability_range is None:
        return []
    low, high = display.ability_range
    with np.errstate(invalid="ignore"):
        curve = review.curve_for_ability(low, high, display.columns(review))
    curve = curve[curve["group"].isin(list(display.shown(review))) & (curve["n"] >= FEWEST)]
    styles, title = display.styles(review), "Within a range of ability"
    among = f"with an ability from {low:zg} to {high:zg}"
    lines = [
        Line(
            str(label), styles[str(label)], rows["position"].to_numpy(), rows["affected"].to_numpy()
        )
        for label, rows in curve.groupby("group", sort=False)
    ]
    if not lines:
        sentence = f"No group has {FEWEST} examinees {among}. Widen the range."
        return [Finding("ability-range", title, sentence, pd.DataFrame(), RANGE)]
    cells = np.concatenate(list(display.shown(review).values()))
    switchers, finishers = split(review, cells)
    shares = np.array([switchers.sum(axis=(0, 1)), finishers])
    out, stayed = shares @ within(review.scale.corrected.nodes, low, high)[0]
    size = (out + stayed) * review.groups.cell_size[cells].sum()
    sentence = (
        f"Of the {size:,.0f} or so {among}, an estimated {percent(out / (out + stayed))} ran out "
        f"of time, against {percent(switchers.sum())} at all abilities. These curves have no "
        f"intervals, and small groups differ by chance.{caution(review)}"
    )
    table = curve.assign(n=curve["n"].round().astype(int))
    finding = Finding(
        key="ability-range",
        title=title,
        sentence=sentence,
        table=table.set_axis(["Group", "Position", "Examinees", "Out of time"], axis="columns"),
        method=RANGE,
        figure=lambda: line_chart(display.theme, lines, AXES["position"][0], Y_TITLE, x_format="d"),
        slide=True,
        shares=("Out of time",),
    )
    return [finding]


def corrected_ability(review: Review, display: Display) -> list[Finding]:
    if not switching(review):
        return []
    corrected, ordinary, shown = (
        review.scale.corrected.theta,
        review.scale.ordinary.theta,
        display.shown(review),
    )
    label = np.full(len(review.groups.cell_size) + 1, -1)
    for index, cells in enumerate(shown.values()):
        label[cells] = index
    group = label[review.groups.cell]
    who = (group >= 0) & ~np.isnan(corrected + ordinary)
    change = (corrected - ordinary)[who]
    raised, lowered = f"Raised by over {MOVED}", f"Lowered by over {MOVED}"
    each = pd.DataFrame(
        {
            "Ordinary mean": ordinary[who],
            "Corrected mean": corrected[who],
            raised: change > MOVED,
            lowered: change < -MOVED,
        }
    ).groupby(group[who])
    table = each.mean()
    table.insert(0, "Examinees", each.size())
    table.insert(0, "Group", np.array(list(shown))[table.index])
    rose, fell = float(np.mean(change > MOVED)), float(np.mean(change < -MOVED))
    sentence = (
        f"Allowing for time raises the ability of {percent(rose)} of examinees "
        f"by over {MOVED} standard deviations"
    ) + (f", and lowers that of {percent(fell)} by as much." if fell else ".")
    if no_guessing(review):
        sentence = (
            f"There is no clear sign of guessing to correct for. The two abilities differ by over "
            f"{MOVED} standard deviations for {percent(rose + fell)} of examinees."
        )
    finding = Finding(
        key="ability",
        title="Ability, ordinary against corrected",
        sentence=(
            f"{sentence} Corrected abilities describe the test, and are not scores to report."
            f"{caution(review)}"
        ),
        table=table.reset_index(drop=True),
        method=SCATTER,
        figure=lambda: scatter_chart(
            display.theme,
            corrected[who],
            ordinary[who],
            "Ability, corrected for time",
            "Ordinary ability",
            position=review.scale.corrected.p_switched[who],
            shade_title="Chance of having run out",
            shade_format=".0%",
        ),
        slide=True,
        shares=(raised, lowered),
    )
    return [finding]
