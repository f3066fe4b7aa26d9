"""Who runs out of time, and where? By ability, by subgroup, and one examinee at a time."""

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from speeddash.findings.who.subgroups import subgroup_column
from speeddash.review.subgroups import subgroup_columns
from speeddash.storage.store import Store
from speeddash.web.parts import controls
from speeddash.web.parts.cards import Prompt, answers
from speeddash.web.parts.controls import entry, field, go, number, segments, select, toolbar
from speeddash.web.state.page import Page, navigate, open_page
from speeddash.web.state.parameters import WIDEST_ABILITY


def render(page: Page) -> list[Component]:
    prompts = _subgroups(page)
    if page.review.fit.scale:
        prompts += [_ability(page), _examinee(page)]
    return answers(page, {"surface": _surface(page)}, prompts)


def register(app: Dash, store: Store) -> None:
    controls.register(app)

    @app.callback(
        Output("examinee-note", "children"),
        Input({"examinee": "id"}, "value"),
        State("address", "search"),
        prevent_initial_call=True,
    )
    def look_up(typed: str | None, search: str) -> str:
        if typed is None:
            return ""
        page = open_page(store, search)
        (rows,) = (page.data.ids == typed).nonzero()
        if typed and not len(rows):
            return (
                f"No examinee has the id “{typed}”. The first in the file is “{page.data.ids[0]}”."
            )
        navigate(page.address.changed(row=str(rows[0] + 1) if typed else None))
        return ""


def _surface(page: Page) -> Component:
    display = page.display
    shape = field("Show as", ["Contours"], "This browser cannot draw in 3-D.")
    if page.webgl:
        shapes, chosen = {"3d": "3-D", "contours": "Contours"}, display.contours
        shape = segments("Show as", "surface", shapes, "contours" if chosen else "3d")
    ridges = {"hidden": "Left out", "shown": "Included"}
    ridge = segments(
        "Those who had enough time", "ridge", ridges, "shown" if display.ridge else "hidden"
    )
    return toolbar(shape, ridge)


def _ability(page: Page) -> Prompt:
    low, high = (
        number(label, name, page.address.number(name), -WIDEST_ABILITY, WIDEST_ABILITY, bare=True)
        for label, name in (("Lowest ability", "ability_low"), ("Highest ability", "ability_high"))
    )
    clear = page.display.ability_range and go("Clear", "quiet", ability_low=None, ability_high=None)
    hint = "0 is average, and two in three examinees lie between -1 and 1."
    control = field("Ability", [low, "to", high, clear], hint)
    question = "Give a range to see the curves for those examinees alone, such as near a pass mark."
    return Prompt("ability-range", "A range of ability", question, control)


def _subgroups(page: Page) -> list[Prompt]:
    columns = {name: name for name in subgroup_columns(page.review)}
    if not columns:
        return []
    chosen = subgroup_column(page.review, page.display)
    options = columns if chosen else {"": "Choose a column", **columns}
    control = select("Subgroups by", "subgroup", options, chosen or "")
    question = "Choose a column to see whether its subgroups run out of time more often."
    return [Prompt("subgroups", "Who bears it", question, control)]


def _examinee(page: Page) -> Prompt:
    label, row = "Examinee id", page.display.examinee
    known = "" if row is None else page.data.ids[row]
    box = entry(label, {"examinee": "id"}, known, bare=True)
    note = html.Span(id="examinee-note", className="hint", role="status")
    control = field(label, [box, note], "Never shown in slides or the report.")
    question = "Type an id to see whether that examinee ran out of time, and where."
    return Prompt("examinee", "One examinee", question, control)
