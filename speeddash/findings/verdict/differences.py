"""Whether more ran out of time in one group than in another. For every model."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure
from scipy.special import ndtri

from speeddash.conditions.curves import Curves
from speeddash.figures.intervals import SLIDE_ROWS, interval_chart
from speeddash.figures.labels import shortened
from speeddash.figures.theme import Style, shorten
from speeddash.findings.caution import cautions, trusted
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import name, percentage_points
from speeddash.memo import remembered
from speeddash.review.review import Review
from speeddash.review.verdict import place

HEADINGS = {
    "group": "Group",
    "other": "Compared with",
    "share": "Share of the test",
    "difference": "Difference",
    "low": "95% low",
    "high": "95% high",
    "clear": "Clear",
}
METHOD = (
    "The share out of time in one group minus that in another, at the same share of each "
    "examinee's own form, with its 95% interval. Among many comparisons some interval will miss "
    "zero by chance, so a difference is called clear only if it survives Bonferroni's correction "
    "for all those in the table. It can be put down to the time limit only if examinees were "
    "assigned to the groups at random."
)

_differences = remembered(Curves.differences)


def differences(review: Review, display: Display) -> list[Finding]:
    shown = list(display.shown(review))
    if len(shown) < 2:
        return []
    shares = tuple(dict(display.tolerance.checkpoints))
    pairs = _differences(review.curves, display.columns(review), shares)
    pairs = pairs[pairs["group"].isin(shown) & pairs["other"].isin(shown)].reset_index(drop=True)
    pairs = pairs.assign(clear=_clear(pairs) if trusted(review) else None)
    sentence, detail = _said(pairs, trusted(review))
    finding = Finding(
        key="differences",
        title="Differences between groups",
        sentence=sentence,
        detail=detail,
        warnings=cautions(review),
        table=pairs.rename(columns=HEADINGS),
        method=METHOD,
        figure=lambda: _chart(pairs, display),
        slide=True,
        shares=("Share of the test", "Difference", "95% low", "95% high"),
    )
    return [finding]


def _clear(pairs: pd.DataFrame) -> pd.Series:
    gap = pairs["difference"]
    toward_zero = np.where(gap > 0, gap - pairs["low"], pairs["high"] - gap)
    return gap.abs() > toward_zero * ndtri(0.025 / len(pairs)) / ndtri(0.025)


def _said(pairs: pd.DataFrame, decisive: bool) -> tuple[str, str]:
    clear = pairs[pairs["clear"]] if decisive else pairs[:0]
    among = pairs if clear.empty else clear
    row = among.iloc[int(among["difference"].abs().argmax())]
    sign = 1 if row["difference"] >= 0 else -1
    more, fewer = (name(label) for label in (row["group"], row["other"])[::sign])
    gap, (low, high) = row["difference"], sorted([sign * row["low"], sign * row["high"]])
    size = f"{percentage_points(gap)} {place(row['share'])}"
    if not decisive:
        sentence = f"The largest estimated gap between groups is {percentage_points(gap)}."
        return sentence, f"That is {more} above {fewer}, {place(row['share'])}."
    size += f" (95% interval {100 * low:z.0f} to {100 * high:z.0f})"
    if clear.empty:
        chance = ", given how many are compared" if low > 0 else ""
        sentence = f"No group clearly ran out of time more than another{chance}."
        return sentence, f"The largest gap is {more} above {fewer}, by {size}."
    found, every = (len(rows.drop_duplicates(["group", "other"])) for rows in (clear, pairs))
    tally = f" Clear differences: {found:,} of {every:,} pairs of groups." if every > 1 else ""
    return f"More ran out of time in {more} than in {fewer}.", f"The gap is {size}.{tally}"


def _chart(pairs: pd.DataFrame, display: Display) -> Figure:
    """The pairs that differ most."""
    theme, shares = display.theme, [share for share, _ in display.tolerance.checkpoints]
    labels = pd.unique(pairs[["group", "other"]].to_numpy().ravel())
    texts = shortened(labels, 36)
    cut = [shorten(text, 36) for text in texts]
    # Unbreakable spaces make a long pair wrap between its two groups.
    distinct = len(set(cut)) == len(cut)
    whole = (text.replace(" ", "\N{NO-BREAK SPACE}") for text in (cut if distinct else texts))
    short = dict(zip(labels, whole, strict=True))
    rows = pairs.assign(
        label=pairs["group"].map(short) + " minus " + pairs["other"].map(short),
        series=[place(share).capitalize() for share in pairs["share"]],
        value=pairs["difference"],
    )
    size = rows["value"].abs().groupby(rows["label"], sort=False).max()
    most = SLIDE_ROWS // 2 if theme.large else SLIDE_ROWS
    title = "Difference in the share out of time"
    if len(size) > most:
        title += f" ({most} largest of {len(size):,} pairs)"
    looks = Style(theme.palette.muted, symbol="diamond"), Style(theme.palette.ink)
    styles = {place(share).capitalize(): look for share, look in zip(shares, looks, strict=True)}
    rows = rows[rows["label"].isin(size.nlargest(most).index)]
    return interval_chart(theme, rows, styles, title, percent=True)
