"""Is there any sign that anyone ran out of time?"""

import numpy as np
import pandas as pd

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import capital, p_value, paragraph, percent
from speeddash.inference.blanks import BLANK_TEST_LEVEL, blank_p_value
from speeddash.inference.guessing import LEVEL, GuessingTest
from speeddash.review.review import Review
from speeddash.review.verdict import guessing_found

METHOD = (
    "For guessing, a likelihood ratio against a model in which items have a floor and nobody "
    "switches is compared with that of studies simulated from that model, so p can be no smaller "
    "than their number allows; where the ratio is beyond doubt, none is simulated and p is an "
    "upper bound. A simulated study whose fit fails counts against finding guessing. "
    f"Guessing is found when p is {LEVEL} or less, or under 0.001 where the answers hint at "
    "unmarked passages. "
    "For blanks, the number who left the last item blank is compared with the rate at which the "
    "most skipped item was skipped. Finding nothing does not show that nobody ran out of time: "
    "the bands say how many could have."
)


def signs(review: Review, display: Display) -> list[Finding]:
    if (test := review.switching_test) is None:
        return []
    blanks = blank_p_value(review.data)
    table = {
        "Sign": ["Guessing", "Blanks at the end"],
        "p": [test.p_value, blanks],
        "Likelihood ratio": [test.statistic, np.nan],
        "Simulated studies": pd.array([test.replicates, None], dtype="Int64"),
        "Failed": pd.array([test.failed, None], dtype="Int64"),
    }
    finding = Finding(
        key="switching-test",
        title="Signs of a lack of time",
        sentence=_sentence(review, test, blanks <= BLANK_TEST_LEVEL),
        detail=paragraph(
            f"For guessing, {p_value(test.p_value)}; for blanks, {p_value(blanks)}.", *review.doubts
        ),
        table=pd.DataFrame(table),
        method=METHOD,
        whole=True,
    )
    return [finding]


def _sentence(review: Review, test: GuessingTest, blanks: bool) -> str:
    """A sign can be beyond chance and still be tiny, so it comes with its size."""
    end = review.curves.by_share(np.arange(len(review.groups.cell_size)), 1.0)
    if not review.converged:
        return "The fit did not converge, so the test for guessing cannot be relied on."
    if guessing_found(review):
        return f"There are clear signs of guessing, and {percent(end.affected[0])} ran out of time."
    if test.found and not review.method.sees_guessing:
        return "Some late answers look like guesses, which this model does not count."
    if test.p_value <= LEVEL:
        return "Some late answers look like guesses, but something else could explain them."
    if blanks:
        share = capital(percent(end.not_reached[0]))
        return f"{share} left the end blank, with no clear sign of guessing."
    return (
        "There is no clear sign of guessing, or of more blanks at the end than skipping explains."
    )
