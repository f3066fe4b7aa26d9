"""What a technical manual says around the results: sample, reliability, criterion, limitations."""

from dataclasses import replace

import numpy as np
import pandas as pd

from speeddash.findings.caution import cautions
from speeddash.findings.design import design
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.scope import scope
from speeddash.findings.verdict import conditions
from speeddash.findings.verdict.advice import advice
from speeddash.findings.verdict.standing import standings
from speeddash.findings.words import amount, count, name, paragraph
from speeddash.review.members import clusters, most_points
from speeddash.review.reliability import alpha
from speeddash.review.review import Review
from speeddash.review.verdict import place

SAMPLE = "Those who answered nothing, and those who were excluded, enter no figure."
RELIABILITY = (
    "Coefficient alpha, with an item that was left blank scoring nothing. Where examinees had "
    "different items, it is the mean over forms or, for a bank, its Spearman-Brown equivalent from "
    "the odd and even positions."
)
LIMITATIONS = "The warnings of the reading and the fit, and what this kind of evidence cannot show."
ANSWERS_ALONE = (
    "The review rests on answers alone, which cannot always tell lack of time from fatigue or "
    "giving up."
)
WITH_TIMES = "The review rests on the recorded times, and trusts the clock."


def write_up(review: Review, display: Display) -> dict[str, Finding]:
    """The findings "design", "sample", "reliability", "criterion", "limitations" and
    "recommendation", each of the whole test."""
    review = review.with_units
    parts = design, _sample, _reliability, _criterion, _limitations, recommendation
    found = (part(review, display) for part in parts)
    return {one.key: replace(one, scope=scope(review, display, one.whole)) for one in found}


def _sample(review: Review, display: Display) -> Finding:
    data, rows = review.data, display.rows(review)
    weight, total = data.weight[rows], data.total[rows]
    mean = float(np.average(total, weights=weight))
    sd = np.sqrt(np.average((total - mean) ** 2, weights=weight))
    most, units = most_points(data)[rows], len(np.unique(clusters(data)[rows]))
    out_of = "" if np.ptp(most) else f" out of {amount(most[0])}"
    aside = int((~data.included).sum())
    apart = (
        "were absent, excluded or given extra time"
        if review.accommodation
        else "were absent or excluded"
    )
    detail = paragraph(
        f"The standard deviation was {amount(sd)}." if sd else "",
        "Figures are weighted." if np.ptp(weight) else "",
        f"Intervals allow for their coming from {count(units, 'cluster')}."
        if units < len(rows)
        else "",
        f"The file holds {aside:,} more, who {apart}." if aside else "",
    )
    sentence = f"The {count(len(rows), 'examinee')} scored a mean of {amount(mean)} points{out_of}."
    if not data.item_names:
        sentence = f"The file holds the times of {count(len(rows), 'examinee')}, and no answers."
    table = pd.DataFrame({"Examinees": [len(rows)], "Mean score": mean, "Standard deviation": sd})
    return Finding("sample", "Sample", sentence, table, SAMPLE, detail=detail)


def _reliability(review: Review, display: Display) -> Finding:
    parts = {"Whole test": review} | (review.sections if len(review.sections) > 1 else {})
    values = {title: alpha(part.data, display.rows(part)) for title, part in parts.items()}
    whole = values["Whole test"]
    sentence = f"The reliability of the total score is {whole:.2f}, by coefficient alpha."
    sections = (
        f"For {name(title)} it is {value:.2f}."
        for title, value in list(values.items())[1:]
        if np.isfinite(value)
    )
    caveat = "Where examinees run out of time alpha is inflated, since they lose the same items."
    return Finding(
        key="reliability",
        title="Reliability",
        sentence=sentence
        if np.isfinite(whole)
        else "The reliability cannot be estimated from these scores.",
        detail=paragraph(*sections, caveat) if np.isfinite(whole) else "",
        table=pd.DataFrame(values.items(), columns=["Part", "Alpha"]),
        method=RELIABILITY,
    )


def _criterion(review: Review, display: Display) -> Finding:
    (at, early), (_, last) = checkpoints = display.tolerance.checkpoints
    rows = [(place(share), most) for share, most in checkpoints]
    return Finding(
        key="criterion",
        title="Criterion",
        sentence=f"A limit is enough if at most {100 * last:g}% of examinees run out of time.",
        detail=(
            f"No more than {100 * early:g}% may have done so {place(at)}. Running out means "
            "leaving items blank, guessing or hurrying for lack of time. A limit meets the "
            "criterion when both 95% intervals lie within it, and fails when either lies above it."
        ),
        table=pd.DataFrame(rows, columns=["Checkpoint", "Most out of time"]),
        method=conditions.METHOD.format(tolerance=display.tolerance),
        shares=("Most out of time",),
        whole=True,
    )


def _limitations(review: Review, display: Display) -> Finding:
    sections = review.sections.values()
    said = [
        *(text for section in sections for text in section.doubts or cautions(section)),
        *(note.text for note in review.notes if note.warning),
    ]
    if review.settings.by:
        said.append("Groups that were not formed at random may differ in more than their time.")
    timed = any(section.fit.needs for section in sections)
    said = list(dict.fromkeys(said))
    return Finding(
        key="limitations",
        title="Limitations",
        sentence=WITH_TIMES if timed else ANSWERS_ALONE,
        detail=paragraph(*said),
        table=pd.DataFrame({"Limitation": said}),
        method=LIMITATIONS,
        whole=True,
    )


def recommendation(review: Review, display: Display) -> Finding:
    """The verdict's headline, over what to do about each section."""
    review = review.with_units
    (verdict,), each = conditions.verdict(review, display), standings(review, display)
    steps = {one.review.section: advice(one) for one in each}
    named = (f"{name(title)}: {step}" if len(steps) > 1 else step for title, step in steps.items())
    return Finding(
        key="recommendation",
        title="Recommendation",
        sentence=verdict.sentence,
        detail=paragraph(*named),
        table=pd.DataFrame(steps.items(), columns=["Section", "What to do"]),
        method=verdict.method,
        whole=True,
    )
