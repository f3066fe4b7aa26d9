"""What lack of time did to the examinees' estimated abilities."""

import numpy as np
import pandas as pd

from speeddash.arrays import Ints
from speeddash.figures.scatter import scatter_chart
from speeddash.findings.caution import cautions, no_guessing, switching
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.who.surface import SCALE
from speeddash.findings.words import condition, percent
from speeddash.review.review import Review

MOVED = 0.2
"""A change in ability of about one standard error, which Yamamoto counts too."""
RAISED, LOWERED = f"Raised by over {MOVED}", f"Lowered by over {MOVED}"
NOTICEABLY = (
    f"Noticeably is by over {MOVED} standard deviations, or 8 percentiles for an average examinee."
)
METHOD = (
    "Ordinary ability comes from the same item curves fitted with no switching, so it takes "
    "guesses for real attempts. Corrected ability discounts the answers that were probably "
    "guessed. Both are posterior means, and neither counts an item that was not reached. The "
    f"average is 0 either way, so when some rise, others fall. {SCALE} Corrected abilities "
    "describe the test, and are not scores to report."
)


def ability(review: Review, display: Display) -> list[Finding]:
    if not switching(review):
        return []
    corrected, ordinary = review.scale.corrected.theta, review.scale.ordinary.theta
    change, who = corrected - ordinary, display.rows(review)
    each = np.column_stack([ordinary, corrected, change > MOVED, change < -MOVED])

    def means(rows: Ints) -> list[float]:
        return np.average(each[rows], axis=0, weights=review.data.weight[rows]).tolist()

    table = pd.DataFrame(
        [
            (condition(label), len(own), *means(own))
            for label, own in display.members(review).items()
        ],
        columns=["Group", "Examinees", "Ordinary mean", "Corrected mean", RAISED, LOWERED],
    )
    *_, rose, fell = means(who)
    sentence = f"Allowing for time noticeably raises the ability of {percent(rose)} of examinees."
    detail = f"It lowers that of {percent(fell)}." if fell else "It lowers nobody's."
    if no_guessing(review):
        sentence = "There is no clear sign of guessing to correct for."
        detail = f"The two abilities differ noticeably for {percent(rose + fell)} of examinees."
    finding = Finding(
        key="ability",
        title="Ability, ordinary against corrected",
        sentence=sentence,
        detail=f"{detail} {NOTICEABLY} These are not scores to report.",
        warnings=cautions(review),
        table=table,
        method=METHOD,
        figure=lambda: scatter_chart(
            display.theme,
            corrected[who],
            ordinary[who],
            "Ability, corrected for time",
            "Ordinary ability",
            position=review.scale.corrected.p_switched[who],
            shade_title="Chance of having run out",
            shade_format=".0%",
        ),
        slide=True,
        shares=(RAISED, LOWERED),
    )
    return [finding]
