"""The verdict on each condition, under the sentence that says which limit the data supports."""

import pandas as pd

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.verdict.headline import headline
from speeddash.review.review import Review
from speeddash.review.verdict import Verdict, place, verdicts

METHOD = (
    "The tolerance is the programme's choice, not a statistical result: {tolerance} may have run "
    "out of time, whether they left items blank or guessed. The default is the ETS rule with "
    "guessers counted too. A condition meets it when both 95% intervals lie within it, and fails "
    "when either lies wholly above it. Otherwise the data cannot tell. Blanks can fail a condition "
    "under any model, unless skipping could explain them. Guessing counts only under the default "
    "HYBRID model, when nothing casts doubt on that model and its test finds switching. Responses "
    "alone cannot tell lack of time from fatigue or giving up."
)


def verdict(review: Review, display: Display) -> list[Finding]:
    tolerance, judged = display.tolerance, shown_verdicts(review, display)
    figures = {
        heading: [getattr(one.checks[index], field) for one in judged]
        for index, (share, _) in enumerate(tolerance.checkpoints)
        for field, heading in (
            ("affected", f"Out of time {place(share)}"),
            ("low", f"Low at {share:.0%}"),
            ("high", f"High at {share:.0%}"),
        )
    }
    table = {
        "Condition": [one.label for one in judged],
        "Examinees": [one.n for one in judged],
        "Verdict": [one.outcome for one in judged],
        **figures,
        "Why": [one.reason for one in judged],
    }
    finding = Finding(
        key="verdict",
        title="Verdict",
        sentence=headline(review, tolerance, display.columns(review)),
        table=pd.DataFrame(table),
        method=METHOD.format(tolerance=tolerance),
        slide=True,
        shares=tuple(figures),
    )
    return [finding]


def shown_verdicts(review: Review, display: Display) -> list[Verdict]:
    """The verdicts on the conditions that are on show."""
    shown = display.shown(review)
    judged = verdicts(review, display.tolerance, display.columns(review))
    return [one for one in judged if one.label in shown]
