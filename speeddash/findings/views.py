"""The views of a review, each a question and the findings that answer it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.items import corrected as items
from speeddash.findings.items import diagnostics
from speeddash.findings.items import difficulty as time_limit_items
from speeddash.findings.plan import projection as plan
from speeddash.findings.scores import cost
from speeddash.findings.technical import fit as technical
from speeddash.findings.technical import tables
from speeddash.findings.verdict import conditions as verdict
from speeddash.findings.verdict import curves, differences, indices, switching
from speeddash.findings.who import ability, subgroups, surface
from speeddash.findings.who import speed as time_limit
from speeddash.findings.words import listed, name
from speeddash.review.review import Review

Part = Callable[[Review, Display], list[Finding]]
"""Gives no findings where it does not apply to the review."""


@dataclass(frozen=True)
class View:
    title: str
    question: str
    parts: tuple[Part, ...]

    def __call__(self, review: Review, display: Display) -> list[Finding]:
        found = (finding for part in self.parts for finding in part(review, display))
        return [replace(one, scope=scope(review, display, one.whole)) for one in found]


def scope(review: Review, display: Display, whole: bool = False) -> str:
    """Says that groups are hidden, or that a `whole` finding counts them all the same."""
    if not (hidden := display.left_out(review)):
        return ""
    names = listed(map(name, hidden))
    return f"This covers everyone, including the hidden {names}." if whole else f"Hidden: {names}."


VIEWS = {
    "verdict": View(
        "Verdict",
        "Which limit is acceptable?",
        (
            verdict.verdict,
            curves.curves,
            curves.blank_or_guessed,
            differences.differences,
            switching.switching_test,
            indices.traditional,
        ),
    ),
    "who": View(
        "Who and when",
        "Who runs out of time, and where?",
        (
            surface.surface,
            time_limit.who,
            ability.ability_range,
            surface.examinee,
            ability.group_ability,
            subgroups.subgroups,
        ),
    ),
    "items": View(
        "Items",
        "Did time pressure distort the items?",
        (
            items.corrected_items,
            time_limit_items.items,
            cost.anchors,
            diagnostics.residuals,
            diagnostics.fit_of_items,
            diagnostics.passages,
            indices.blanks_by_item,
            items.item_table,
        ),
    ),
    "scores": View(
        "Scores", "What did it cost?", (cost.cost, ability.corrected_ability, time_limit.scores)
    ),
    "plan": View("Plan", "What if we change it?", (plan.plan,)),
    "technical": View(
        "Technical",
        "Can I trust it?",
        (
            technical.convergence,
            technical.notes,
            time_limit_items.model_fit,
            technical.side_by_side,
            technical.settings,
            tables.sample,
            tables.switch_table,
            tables.estimators,
        ),
    ),
}


def everything(review: Review, display: Display) -> dict[str, list[Finding]]:
    """The findings of every view that has any, less those about one examinee."""
    display = replace(display, examinee=None)
    return {key: found for key, view in VIEWS.items() if (found := view(review, display))}
