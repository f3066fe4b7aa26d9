"""The recommendation, over the verdict on each condition of each section."""

import numpy as np
import pandas as pd

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.scores.points import lost
from speeddash.findings.verdict.advice import advice, of_shorter, spare
from speeddash.findings.verdict.curves import gave_up
from speeddash.findings.verdict.extra_time import extra_time
from speeddash.findings.verdict.headline import headline
from speeddash.findings.verdict.rows import rows
from speeddash.findings.verdict.standing import Standing, standings
from speeddash.findings.words import name, paragraph, span
from speeddash.review.review import Review
from speeddash.review.verdict import FAILS, MEETS, NONE, UNSURE, Verdict, place

METHOD = (
    "The tolerance is the programme's choice, not a statistical result: {tolerance} may have run "
    "out of time, whether they left items blank, guessed or hurried. The default is the ETS rule "
    "with guessers counted too. A condition meets it when both 95% intervals lie within it, and "
    "fails when either lies wholly above it. Otherwise the data cannot tell. A verdict must also "
    "survive the other explanations that the Technical view lists. Those who gave up with time in "
    "hand do not count against the limit. Points lost are a mean over all examinees of a condition."
)


def verdict(review: Review, display: Display) -> list[Finding]:
    sections, judged = standings(review, display), rows(review, display)
    figures = {
        heading: [getattr(one.checks[index], field) for one in judged]
        for index, (share, _) in enumerate(display.tolerance.checkpoints)
        for field, heading in (
            ("affected", f"Out of time {place(share)}"),
            ("low", f"Low at {share:.0%}"),
            ("high", f"High at {share:.0%}"),
        )
    }
    table = pd.DataFrame(
        {
            "Section": [one.section for one in judged],
            "Condition": [one.name for one in judged],
            "Examinees": [one.n for one in judged],
            "Verdict": [one.outcome for one in judged],
            **figures,
            "Lost per examinee": [one.lost for one in judged],
            "Why": [one.reason for one in judged],
        }
    )
    accommodation = (one.sentence for one in extra_time(review, display))
    first, several = sections[0], len(sections) > 1
    lender = spare(sections) if several and first.outcome == FAILS else ""
    cells = np.arange(len(first.review.groups.cell_size))
    quitting = "" if several or first.outcome == NONE else gave_up(first.review, cells)
    finding = Finding(
        key="verdict",
        title="Verdict",
        sentence=headline(sections),
        detail=paragraph(_grounds(first, several), lender, quitting, *accommodation),
        table=table.loc[:, (table != "").any()],
        method=METHOD.format(tolerance=display.tolerance),
        slide=True,
        shares=tuple(figures),
        whole=True,
    )
    return [finding]


def _grounds(standing: Standing, among_sections: bool) -> str:
    """What to do and, where the data cannot tell, why. The rows hold the figures."""
    worst, step = standing.worst, advice(standing)
    several = len(standing.judged) > 1 or bool(standing.others) or worst not in standing.judged
    where = ", ".join(map(name, [worst.section] * among_sections + [worst.label] * several))
    if standing.outcome == UNSURE:
        most = lost(standing.review, standing.display, worst)
        cost = most and f"Lack of time cost {most} per examinee."
        return paragraph(where and f"For {where}:", worst.reason, cost, step)
    if standing.outcome == MEETS and among_sections:
        return "Keep the limits."
    if standing.outcome == MEETS and standing.others:
        return of_shorter(standing)
    return paragraph(step, "" if where else _interval(worst))


def _interval(verdict: Verdict) -> str:
    last = verdict.checks[-1]
    if verdict.outcome == NONE:
        return ""
    return f"The 95% interval for the share out of time is {span(last.low, last.high)}."
