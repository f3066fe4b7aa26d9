"""The views of a review, each a question and the findings that answer it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from speeddash.findings import items, time
from speeddash.findings.display import Display
from speeddash.findings.finding import Finding
from speeddash.findings.items import difficulty
from speeddash.findings.plan import needed, projection, sections
from speeddash.findings.scope import scope
from speeddash.findings.scores import ability as corrected
from speeddash.findings.scores import anchors, fluidity, passes, points
from speeddash.findings.technical import fit, rivals, tables
from speeddash.findings.verdict import conditions, curves, differences, extra_time, indices, signs
from speeddash.findings.who import ability, fairness, speed, subgroups, surface
from speeddash.review.review import Review

Part = Callable[[Review, Display], list[Finding]]
"""Takes the review of the section on display, and gives no findings where it does not apply."""

OF_ALL_SECTIONS: set[Part] = {
    conditions.verdict,
    extra_time.extra_time,
    passes.passes,
    passes.on_scale,
    sections.sections,
    fit.convergence,
    fit.notes,
    fit.settings,
}
"""The parts that take the review of the whole test instead."""
WITHOUT_ANSWERS: set[Part] = {
    *OF_ALL_SECTIONS,
    *time.PARTS,
    projection.plan,
    needed.needed,
}
"""The parts that have something to say of a file with nothing but times."""


@dataclass(frozen=True)
class View:
    title: str
    question: str
    parts: tuple[Part, ...]

    def __call__(self, review: Review, display: Display) -> list[Finding]:
        review, found = review.with_units, []
        for part in self.parts:
            if not (review.data.item_names or part in WITHOUT_ANSWERS):
                continue
            covered = review if part in OF_ALL_SECTIONS else display.part(review)
            section = "" if covered is review else covered.section
            found += [
                replace(one, scope=scope(covered, display, one.whole, section))
                for one in part(covered, display)
            ]
        return found


VIEWS = {
    "verdict": View(
        "Verdict",
        "Which limit is acceptable?",
        (
            conditions.verdict,
            curves.curves,
            curves.blank_or_guessed,
            extra_time.extra_time,
            differences.differences,
            signs.signs,
            indices.traditional,
        ),
    ),
    "who": View(
        "Who and when",
        "Who runs out of time, and where?",
        (
            surface.surface,
            speed.speed,
            ability.ability_range,
            surface.examinee,
            fairness.fairness,
            subgroups.subgroups,
            ability.group_ability,
        ),
    ),
    "time": View("Time", "How did they use the time?", time.PARTS),
    "items": View(
        "Items",
        "Did time pressure distort the items?",
        (*items.CHANGES, anchors.anchors, indices.blanks_by_item, *items.CHECKS),
    ),
    "scores": View(
        "Scores",
        "What did it cost?",
        (points.points, passes.passes, passes.on_scale, corrected.ability, fluidity.fluidity),
    ),
    "plan": View(
        "Plan",
        "What if we change it?",
        (projection.plan, sections.sections, needed.minutes_saved, needed.needed),
    ),
    "technical": View(
        "Technical",
        "Can I trust it?",
        (
            fit.convergence,
            rivals.rivals,
            fit.notes,
            difficulty.model_fit,
            fit.side_by_side,
            fit.settings,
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
