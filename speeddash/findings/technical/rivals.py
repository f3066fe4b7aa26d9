"""The other explanations that a verdict has to survive, and what was seen of each."""

import pandas as pd

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.words import count, paragraph
from speeddash.review.review import Review

METHOD = (
    "Each row is another account of the same answers. Where the answers support one, the bands "
    "are widened to hold what it would mean, and the verdict stands only if it holds either way."
)


def rivals(review: Review, display: Display) -> list[Finding]:
    if not (tried := review.claim.rivals):
        return []
    found = [one for one in tried if one.found]
    some = len(found) or "none"
    sentence = f"Of {count(len(tried), 'other explanation')} tried, {some} had to be allowed for."
    table = pd.DataFrame(
        [(one.name, one.found, one.result) for one in tried],
        columns=["Explanation", "Allowed for", "What was seen"],
    )
    detail = paragraph(*(one.result for one in found))
    return [
        Finding("rivals", "Other explanations", sentence, table, METHOD, detail=detail, whole=True)
    ]
