"""What the programme should do about one section."""

from speeddash.errors import InputError
from speeddash.findings.verdict.standing import Standing, mixed_limits
from speeddash.findings.words import minutes, name, paragraph
from speeddash.review.planner import Plan, plan
from speeddash.review.verdict import FAILS, MEETS, NONE, withheld

FAR = 0.5
"""A limit that is longer than any tested by more than this part needs a field test."""


def advice(standing: Standing) -> str:
    """One sentence, as an instruction."""
    if standing.outcome == NONE:
        return withheld(standing.review) or ""
    if column := mixed_limits(standing.review):
        return f"Compare by {name(column)} to judge each limit."
    if standing.outcome == MEETS:
        return f"{'Allow' if standing.others else 'Keep'} {standing.subject}."
    if standing.outcome != FAILS:
        return standing.worst.next_step or ""
    if standing.limits(MEETS):
        return "Check that like examinees sat each limit, and test again."
    return _longer(standing)


def of_shorter(standing: Standing) -> str:
    """What is known of the limits below the one that is supported."""
    if (shorter := standing.shorter) is None:
        return "No shorter limit was tested."
    least = found.shortest if (found := _plan(standing)) else None
    projected = (
        f"By projection, {minutes(least)} would do."
        if least and least < (standing.limit or 0)
        else ""
    )
    if standing.others[shorter] == FAILS:
        return paragraph(
            f"No limit between {shorter:g} and {standing.subject} was tested.", projected
        )
    steps = (one.next_step for one in standing.each[shorter] if one.next_step)
    return paragraph(f"The data cannot tell whether {minutes(shorter)} would do.", next(steps, ""))


def spare(sections: list[Standing]) -> str:
    """The section that could best give up minutes to another, if any is shown to have some."""
    plans = {one.review.section: _plan(one) for one in sections if one.outcome == MEETS}
    left = {
        title: round(found.chosen.minutes - found.shortest)
        for title, found in plans.items()
        if found and found.shortest
    }
    title = max(left, key=left.__getitem__, default="")
    return f"{name(title)} can spare {minutes(left[title])}." if left.get(title, 0) > 0 else ""


def _longer(standing: Standing) -> str:
    if (found := _plan(standing)) is None:
        return "Allow more time, or shorten the test."
    items = found.chosen.items
    length = f" for {items} items" if len({one.items for one in found.observed}) > 1 else ""
    longest = found.observed[-1].minutes
    if found.shortest is not None and found.shortest <= longest * (1 + FAR):
        more = round(found.shortest - longest, 1)
        change = f" ({more:g} more)" if more > 0 else ""
        return f"Allow {minutes(found.shortest)}{change}{length}, which is projected to be enough."
    if found.likely is not None:
        return f"Try {minutes(found.likely)}{length} in a field test, or shorten the test."
    return f"Try more than {minutes(found.line[-1].minutes)}{length}, or shorten the test."


def _plan(standing: Standing) -> Plan | None:
    """None where the limit is not known."""
    review, display = standing.review, standing.display
    try:
        return plan(review, tolerance=display.tolerance, by=display.columns(review))
    except InputError:
        return None
