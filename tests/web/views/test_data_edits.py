"""From a control of the Data view to the study's choices, and from an option to its control."""

from dataclasses import fields

import pytest

from speeddash import InputError
from speeddash.reading import Choices
from speeddash.web.parts.wording import CONTROLS, for_the_page
from speeddash.web.views.data.edits import AUTOMATIC, acted, changed, map_edited


def test_every_choice_has_a_name_on_the_page():
    assert set(CONTROLS) == {option.name for option in fields(Choices)}
    said = for_the_page("Set them aside (option: exclude_ids).")
    assert said == "Set them aside (“Excluded examinees” on the Data view)."


def test_a_control_changes_its_own_choice_alone():
    before = Choices(key="ABC", codes={"X": "wrong"}, items=("Q2", "Q9"))
    after = changed(before, "right", "codes", ["Y"])
    assert (after.key, after.codes) == ("ABC", {"X": "wrong", "Y": "right"})
    assert changed(after, AUTOMATIC, "codes", ["Y"]) == before
    # The page that this was chosen on still showed Q1 as the first item.
    assert changed(before, "Q8", "items", ["Q1", None]).items == ("Q2", "Q8")
    assert changed(before, ["N"], "exclude_groups", ["site"], ["N", "S"]).exclude_groups == {
        "site": ("S",)
    }
    with pytest.raises(InputError, match="not a row number"):
        changed(before, "top", "header", [])


def test_cells_of_the_item_map():
    def cell(column, value):
        return [{"rowId": "Q3", "colId": column, "value": value}]

    edited = map_edited(Choices(), cell("points", " 2") + cell("pretest", True), True)
    assert edited.item_edits == {"Q3": {"points": "2", "pretest": "yes"}}
    assert map_edited(edited, cell("points", None), True).item_edits == {"Q3": {"pretest": "yes"}}
    marked = map_edited(Choices(one_clock=True), cell("section", "B"), True)
    assert marked == Choices(sections={"Q3": "B"})
    assert map_edited(marked, cell("section", ""), True) == Choices()


def test_another_studys_choices_leave_a_typed_key():
    saved = Choices(codes={"?": "wrong"}).to_json()
    assert acted(Choices(key="AB"), {"saved": saved}) == Choices(key="AB", codes={"?": "wrong"})
