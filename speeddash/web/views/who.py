"""Who runs out of time, and where? By ability, by subgroup, and one examinee at a time."""

from dash.development.base_component import Component

from speeddash.findings.who.subgroups import subgroup_column
from speeddash.review.review import Review
from speeddash.review.subgroups import subgroup_columns
from speeddash.web.parts.cards import Prompt, answers
from speeddash.web.parts.controls import field, go, number, segments, select, toolbar
from speeddash.web.state.page import Page
from speeddash.web.state.parameters import WIDEST_ABILITY
from speeddash.web.views import examinee

SHAPES = {"3d": "3-D", "contours": "Contours"}
RIDGES = {"hidden": "Left out", "shown": "Included"}


def render(page: Page) -> list[Component]:
    part = page.part
    question = "Type an id to see whether that examinee ran out of time, and where."
    one = Prompt(
        key="examinee",
        title="One examinee",
        question=question,
        control=examinee.picker(page),
        served=_places_switches(part) and page.display.examinee is None,
    )
    prompts = [*_subgroups(page, part), _ability(page, part), one]
    return answers(page, {"surface": _surface(page, part)}, prompts)


def _places_switches(part: Review) -> bool:
    """Whether the model says where each examinee ran out of time, and how able they are."""
    return bool(part.fit.scale) and part.method.sees_guessing


def _surface(page: Page, part: Review) -> Component | None:
    display = page.display
    if not any(one.key == "surface" and one.figure for one in page.findings):
        return None
    shape = segments("Show as", "surface", SHAPES, "contours" if display.contours else "3d")
    if not page.webgl or display.narrow:
        shape = field("Show as", ["Contours"], "This screen cannot show it in 3-D.")
    chosen = "shown" if display.ridge else "hidden"
    ridge = segments("Those who had enough time", "ridge", RIDGES, chosen)
    return toolbar(shape, ridge if _places_switches(part) else None)


def _ability(page: Page, part: Review) -> Prompt:
    chosen = page.display.ability_range
    ends = {"ability_low": "Lowest ability", "ability_high": "Highest ability"}
    low, high = (
        number(label, name, value, -WIDEST_ABILITY, WIDEST_ABILITY, bare=True)
        for (name, label), value in zip(ends.items(), chosen or (None, None), strict=True)
    )
    clear = chosen and go("Clear", "quiet", ability_low=None, ability_high=None)
    hint = "0 is average, and two in three examinees lie between -1 and 1."
    control = field("Ability", [low, "to", high, clear], hint)
    question = "Give a range to see the curves for those examinees alone, such as near a pass mark."
    served = _places_switches(part) and not chosen
    return Prompt("ability-range", "A range of ability", question, control, served)


def _subgroups(page: Page, part: Review) -> list[Prompt]:
    columns = {name: name for name in subgroup_columns(part)}
    if not columns:
        return []
    chosen = subgroup_column(part, page.display)
    options = columns if chosen else {"": "Choose a column", **columns}
    control = select("Subgroups by", "subgroup", options, chosen or "")
    question = "Choose a column to see whether its subgroups run out of time more often."
    return [Prompt("subgroups", "Who bears it", question, control, not chosen)]
