"""The one sentence on top: whether the time is enough, in plain words."""

import numpy as np

from speeddash.findings.verdict.standing import Standing
from speeddash.findings.words import (
    NEGLIGIBLE,
    at_most,
    capital,
    fitting,
    in_ten,
    minutes,
    names,
    percent,
    points,
)
from speeddash.review.cost.losses import has_losses
from speeddash.review.cost.points import loss_if_any
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE

LEANINGS = {MEETS: "probably enough", FAILS: "probably too short"}


def headline(sections: list[Standing]) -> str:
    """Of the `standings`. Hiding a group never changes it, and a pool hides no group that fails."""
    first = sections[0]
    if first.outcome == NONE:
        if first.review.converged:
            return "No verdict yet: these are first estimates, without their intervals."
        return "No verdict: the fit did not converge."
    if len(sections) > 1:
        return fitting(*_of_sections(sections))
    wordings = {FAILS: _too_short, MEETS: _enough, UNSURE: _open}[first.outcome]
    return capital(fitting(*wordings(first)))


def _too_short(standing: Standing) -> list[str]:
    if meeting := standing.limits(MEETS):
        return [
            f"No one limit can be advised: {minutes(meeting[0])} is enough, yet "
            f"{standing.subject} is too short."
        ]
    even = "even " if standing.others else ""
    return _with_harm(f"{even}{standing.subject} is too short{_whom(standing)}", standing)


def _enough(standing: Standing) -> list[str]:
    subject, share = standing.subject, standing.worst.checks[-1].affected
    if failing := standing.limits(FAILS):
        return [f"Allow {subject}: that is enough, and {minutes(failing[-1])} is too short."]
    if standing.shorter:
        return [f"Allow {subject}: it is the shortest limit shown to be enough."]
    enough = f"{'even ' if standing.others else ''}{subject} is enough"
    if share < NEGLIGIBLE:
        return [f"{enough}: next to nobody is seen to run out of time."]
    if len(standing.judged) > 1:
        return [f"{enough} for every group: up to {percent(share)} ran out of time."]
    return [f"{enough}: {percent(share)} ran out of time, which is within the tolerance."]


def _open(standing: Standing) -> list[str]:
    subject, whom, leaning = standing.subject, _whom(standing), _leaning(standing)
    doubt = f"the data cannot tell whether {subject} is enough"
    if failing := standing.limits(FAILS):
        return [f"{minutes(failing[-1])} is too short, and {doubt}{end}." for end in (whom, "")]
    if not (standing.review.data.item_names or standing.review.doubts):
        most = at_most(standing.worst.checks[-1].high)
        doubt = f"times alone cannot tell whether {subject} is enough"
        return [f"{doubt}: {most} can have run out.", f"{doubt}."]
    if leaning:
        return [f"{subject} is {leaning}{whom}, but the data cannot tell for sure.", f"{doubt}."]
    return [f"{doubt}{whom}.", f"{doubt}."]


def _of_sections(sections: list[Standing]) -> list[str]:
    first = sections[0]
    alike = [one.review.section for one in sections if one.outcome == first.outcome]
    which, one = names(alike, "section"), len(alike) == 1
    if first.outcome == MEETS:
        return ["Every section has enough time."]
    if first.outcome == UNSURE:
        have = f"{which} {'has' if one else 'have'}"
        doubt = f"the data cannot tell whether {have} enough time"
        return [f"No section is shown to be too short, but {doubt}.", capital(f"{doubt}.")]
    if one:
        return _with_harm(f"{which} needs more time{_whom(first)}", first)
    worst = f", above all {names(alike[:1])}" if which[0].isdigit() else ""
    return [f"{which} need more time{worst}."]


def _with_harm(claim: str, standing: Standing) -> list[str]:
    """The claim, with as much as fits of how many ran out of time and what they lost."""
    (early, last), tolerance, review = standing.shares, standing.display.tolerance, standing.review
    if last <= tolerance.last:
        left = f"with {1 - tolerance.at:.0%} of the test to go"
        return [f"{claim}: {percent(early)} ran out of time {left}.", f"{claim}."]
    # Tenths must not round a share that is too large down to the tolerance.
    share = in_ten(last) if round(last, 1) > tolerance.last else percent(last)
    wordings = [f"{claim}: {share} ran out of time.", f"{claim}."]
    if has_losses(review):
        lost = points(loss_if_any(review, np.concatenate(list(standing.rows.values()))))
        wordings.insert(0, f"{claim}: {share} ran out of time, each losing {lost}.")
    return wordings


def _whom(standing: Standing) -> str:
    """Names the groups that decide, unless all do."""
    return "" if standing.deciding == standing.judged else f" for {names(list(standing.rows))}"


def _leaning(standing: Standing) -> str | None:
    """One group that leans towards failing is enough; towards meeting, all must."""
    leanings = {one.leaning for one in standing.deciding}
    return (
        LEANINGS[FAILS] if FAILS in leanings else LEANINGS[MEETS] if leanings == {MEETS} else None
    )
