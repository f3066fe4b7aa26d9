"""Whether a condition meets the programme's tolerance, decided from intervals alone."""

from speeddash.review.verdict.judge import (
    Verdict,
    guessing_doubt,
    guessing_found,
    verdicts,
    withheld,
)
from speeddash.review.verdict.tolerance import (
    FAILS,
    MEETS,
    NONE,
    UNSURE,
    Check,
    Tolerance,
    checks_of,
    place,
)

__all__ = [
    "FAILS",
    "MEETS",
    "NONE",
    "UNSURE",
    "Check",
    "Tolerance",
    "Verdict",
    "checks_of",
    "guessing_doubt",
    "guessing_found",
    "place",
    "verdicts",
    "withheld",
]
