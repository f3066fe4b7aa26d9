"""Whether the extra time was enough for those who had it."""

import pandas as pd

from speeddash.conditions.extra_time import EXTRA_TIME
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, fitting, names, percent
from speeddash.review.planning.outcomes import together
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS, NONE, verdicts

METHOD = (
    "Examinees with extra time are left out of every other figure, since they differ from the rest "
    "in more than their time. Here they are judged by the same tolerance, each at their own limit, "
    "on items calibrated together with examinees on standard time."
)


def extra_time(review: Review, display: Display) -> list[Finding]:
    if review.accommodation is None:
        return []
    judged = [v for v in verdicts(review.accommodation, display.tolerance) if v.label == EXTRA_TIME]
    if (outcome := together(judged)) == NONE:
        return []
    deciding = [one for one in judged if one.outcome == outcome]
    worst = max(deciding, key=lambda one: one.checks[-1].affected)
    where = "" if deciding == judged else f" in {names([v.section for v in deciding], 'section')}"
    share = percent(worst.checks[-1].affected)
    if outcome in (MEETS, FAILS):
        claim = f"The extra time was {'enough' if outcome == MEETS else 'not enough'}{where}"
        said = f"{claim}: {share} of the {worst.n:,} who had it ran out of time."
    else:
        claim = f"The data cannot tell whether the extra time was enough{where}"
        said = f"{claim} for the {count(worst.n, 'examinee')} who had it."
    rows = [
        (one.section, one.n, one.outcome, last.affected, last.low, last.high, one.reason)
        for one in judged
        for last in one.checks[-1:]
    ]
    shares = "Out of time at the last item", "95% low", "95% high"
    table = pd.DataFrame(rows, columns=["Section", "Examinees", "Verdict", *shares, "Why"])
    finding = Finding(
        key="extra-time",
        title="Extra time",
        sentence=fitting(said, f"{claim}."),
        detail=worst.reason,
        table=table if len(review.sections) > 1 else table.drop(columns="Section"),
        method=METHOD,
        slide=True,
        shares=shares,
        whole=True,
    )
    return [finding]
