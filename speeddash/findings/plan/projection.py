"""What another limit or length would do, and what that projection rests on."""

from dataclasses import replace

import pandas as pd

from speeddash.conditions.curves import interval
from speeddash.errors import InputError
from speeddash.figures.plan import plan_chart
from speeddash.findings.caution import cautions
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.plan.choice import choice, dropped
from speeddash.findings.plan.needed import actual_use, used_more
from speeddash.findings.words import at_most, between, capital, fitting, minutes, paragraph, percent
from speeddash.review import planner
from speeddash.review.pace.used import usage
from speeddash.review.planner import Plan
from speeddash.review.planning.forecast import projection as projection_of
from speeddash.review.planning.outcomes import Option
from speeddash.review.planning.projection import PLAUSIBLE_GAINS, Projection
from speeddash.review.planning.tested import REACH
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, guessing_doubt, place, withheld

KEY, TITLE = "plan", "Another limit or length"
OUTCOMES = {
    MEETS: ", which is within the tolerance",
    FAILS: ", which is too many",
    UNSURE: ", which may be too many",
    NONE: "",
}
METHOD = (
    "Each observed curve is slid along the test: at constant pace, whoever ran out of time at item "
    "30 would do so at item 33 with a tenth more time. Conditions count for more the nearer they "
    "are and the more examinees sat them. The 95% band holds the sampling error, the doubt about "
    "how examinees adapt, items that take uneven time, and, for a tighter limit, the finishers' "
    "spare time, which nobody saw. Items are dropped from or added to the end, and are taken to "
    "need as long as the others. Nothing is projected more than "
    f"{REACH:.0%} outside the minutes, items or time for an item that examinees had. A tested "
    "condition keeps its own figure and verdict, and no shorter limit than those is ever cleared."
)
FROM_TIMES = (
    "Each examinee's need is set against the other limit, and they are taken to fare like those "
    "who were as short of time under the tested one. The 95% band holds the sampling error, the "
    "doubt about the need of those who ran out or who reviewed, and an allowance for adapting. A "
    "tested condition keeps its own figure and verdict."
)
BASIS = (
    "Groups with the same limit and length are pooled, and those without one known limit are left "
    "out. Comparing limits shows their effect only if like examinees sat them, as when they were "
    "assigned at random; extra time given to those who need it is no such comparison."
)


def plan(review: Review, display: Display) -> list[Finding]:
    """Nothing where the limit is unknown."""
    try:
        asked = choice(review, display)
    except InputError:
        return []
    try:
        by = display.columns(review)
        found = planner.plan(
            review, asked.minutes, asked.items, display.tolerance, by, dropped(review, display)
        )
    except InputError as error:
        sentence = "That limit and length cannot be projected."
        return [
            Finding(KEY, TITLE, sentence, pd.DataFrame(), METHOD, detail=str(error), whole=True)
        ]
    found = found if review.data.item_names or withheld(review) else _upper_limits(found)
    timed, limit, line = review.fit.needs is not None, found.chosen.minutes, _table(found.line)
    if used := usage(review):
        line["Actually used more"] = [used_more(used, one.minutes) for one in found.line]
    name = "Projected" if timed or projection_of(review).adapts else "Projected at constant pace"
    name = name if review.data.item_names else "At most"
    axis = f"Share who {'run out of time' if review.method.sees_guessing else 'leave blanks'}"
    finding = Finding(
        key=KEY,
        title=TITLE,
        sentence=_sentence(review, found),
        detail=paragraph(
            _shortest(review, found), _figures(review, found.chosen), actual_use(review, limit)
        ),
        warnings=cautions(review),
        table=line,
        method=FROM_TIMES if timed else METHOD,
        figure=lambda: plan_chart(display.theme, found, name, axis),
        slide=True,
        shares=tuple(line.columns[3:]),
        whole=True,
    )
    return [finding] if timed else [finding, _rests_on(projection_of(review), found)]


def _upper_limits(found: Plan) -> Plan:
    """Times alone give no estimate, so the most that can have run out stands in for it."""

    def raised(option: Option) -> Option:
        return replace(option, checks=tuple(replace(c, affected=c.high) for c in option.checks))

    line, observed = (tuple(map(raised, options)) for options in (found.line, found.observed))
    return replace(found, chosen=raised(found.chosen), line=line, observed=observed)


def _rests_on(projection: Projection, found: Plan) -> Finding:
    table, (sentence, detail) = _table(found.observed), _basis(projection)
    shares = tuple(table.columns[3:])
    table.insert(2, "Examinees", [condition.n for condition in projection.conditions])
    said = "What the projection rests on", sentence, table, BASIS
    return Finding("plan-basis", *said, detail=detail, shares=shares, whole=True)


def _sentence(review: Review, found: Plan) -> str:
    option, sees = found.chosen, review.method.sees_guessing
    if option in found.observed:
        verb = "ran out of time" if sees else "left the end blank"
    else:
        verb = "would run out of time" if sees else "would leave the end blank"
    last = option.checks[-1]
    share, limit = f"{percent(last.affected)} {verb}", minutes(option.minutes)
    if not review.data.item_names:  # times alone give only an upper limit
        if withheld(review):
            return "Times alone give only an upper limit, which is not known yet."
        return f"With {limit}, {at_most(last.high)} would run out of time."
    end = OUTCOMES[option.outcome]
    if option.outcome == FAILS and last.affected <= last.tolerance:
        end = ", and it is too short"
    elif option.outcome == UNSURE and last.affected <= last.tolerance:
        end = ", but it could be more"
    return fitting(
        f"With {limit} for {option.items} items, {share}{end}.", f"With {limit}, {share}{end}."
    )


def _figures(review: Review, option: Option) -> str:
    if not review.data.item_names:
        return ""
    early, last = (
        f"{percent(c.affected)}{between(c.low, c.high, brief=True)} {place(c.share)}"
        for c in option.checks
    )
    return f"Out of time at {minutes(option.minutes)}: {last}, and {early}."


def _shortest(review: Review, found: Plan) -> str:
    if reason := withheld(review):
        return reason
    if found.shortest is not None:
        return f"The shortest limit that is shown to be enough is {minutes(found.shortest)}."
    none = f"no limit up to {minutes(found.line[-1].minutes)} is shown to be enough"
    if guessing_doubt(review):
        none = "these curves can clear no limit"
    if found.likely is None or found.likely <= found.observed[0].minutes:
        return f"{capital(none)}."
    return f"{capital(none)}; {found.likely:g} is the shortest worth a field test."


def _basis(projection: Projection) -> tuple[str, str]:
    limits = sorted({condition.minutes for condition in projection.conditions})
    if not projection.adapts:
        why = "do not show how they adapt" if len(limits) > 1 else "is the only limit tested"
        return (
            "The projection assumes that examinees keep their pace.",
            f"{minutes(*limits)} {why}. Many slow down when given more time, so the band allows "
            f"for their using up to {1 - PLAUSIBLE_GAINS[0]:.0%} of a change that way.",
        )
    gain = 1.1**projection.time_gain - 1
    low, high = map(float, interval(gain[0], gain[1:] if len(gain) > 1 else None))
    little = projection.time_gain[0] < PLAUSIBLE_GAINS[0] / 2
    return f"With 10% more time, examinees get {percent(gain[0])} further.", paragraph(
        f"That is judged from {minutes(*limits)}{between(low, high)}.",
        "At constant pace it would be 10%.",
        "It is little: check that like examinees sat each limit." if little else "",
    )


def _table(options: tuple[Option, ...]) -> pd.DataFrame:
    rows = []
    for option in options:
        row = {"Minutes": f"{option.minutes:g}", "Items": option.items, "Outcome": option.outcome}
        for check in option.checks:
            row |= {
                place(check.share).capitalize(): check.affected,
                f"Low at {check.share:.0%}": check.low,
                f"High at {check.share:.0%}": check.high,
            }
        rows.append(row)
    return pd.DataFrame(rows)
