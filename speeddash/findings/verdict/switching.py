"""Is there any sign that anyone ran out of time?"""

import numpy as np
import pandas as pd

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import p_value
from speeddash.inference.blanks import blank_p_value
from speeddash.inference.guessing import LEVEL
from speeddash.review.review import Review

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


def switching_test(review: Review, display: Display) -> list[Finding]:
    if (test := review.switching_test) is None:
        return []
    p = p_value(test.p_value)
    if not review.converged:
        sentence = "The fit did not converge, so the test for guessing cannot be relied on."
    elif test.found and review.doubts:
        sentence = f"Late answers look like guesses ({p}). {' '.join(review.doubts)}"
    elif test.found:
        sentence = f"Yes: more answers look like a switch to guessing than chance explains ({p})."
    elif test.p_value <= LEVEL and not review.speeded:
        sentence = (
            f"Some late answers look like guesses ({p}), but neighbouring items may hang together, "
            "as in passages, and that could explain it. Mark any passages."
        )
    elif review.speeded:
        sentence = (
            "Yes: more examinees left the end blank than skipping explains. There is no clear "
            f"sign of guessing as well ({p})."
        )
    else:
        sentence = f"There is no clear sign of a switch to guessing ({p}) or of unfinished tests."
    table = {
        "Sign": ["Guessing", "Blanks at the end"],
        "p": [test.p_value, blank_p_value(review.data)],
        "Likelihood ratio": [test.statistic, np.nan],
        "Simulated studies": pd.array([test.replicates, None], dtype="Int64"),
        "Failed": pd.array([test.failed, None], dtype="Int64"),
    }
    title = "Did anyone run out of time?"
    return [Finding("switching-test", title, sentence, pd.DataFrame(table), METHOD)]
