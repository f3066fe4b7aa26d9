"""Files through the real upload page, and the Data view's questions and choices."""

import pandas as pd
import pytest
from playwright.sync_api import expect

from speeddash.reading import read
from speeddash.reading.preview import state_counts
from speeddash.reading.template import template_csv
from speeddash.simulation.clock import simulate

ITAN_KEY = "layouts/itan_star_omit_key.csv"
KEY_BOX = "Type or paste the right answers, in item order"
SAMPLES = {
    "mars_4min/responses.csv": (102, 40, None),
    "layouts/conquest_ex1.dat": (1000, 12, "acddbcebbacc"),
    "layouts/itan.xlsx": (39, 50, ITAN_KEY),
}


def answer(dashboard):
    return dashboard.page.locator(".lead h2")


def type_key(dashboard, key):
    dashboard.box(KEY_BOX).fill(key)
    dashboard.press("Use this key")


def test_real_files_read_right(shared_data, dashboard):
    for name, (examinees, items, key) in SAMPLES.items():
        key = shared_data / key if key and "/" in key else key
        in_file = [key] if key and not isinstance(key, str) else []
        dashboard.open().upload(shared_data / name, *in_file)
        if key and not in_file:
            expect(answer(dashboard)).to_contain_text("What is the answer key?")
            type_key(dashboard, key)
        expect(answer(dashboard)).to_contain_text(f"{examinees:,} examinees and {items} items")
        counts = dashboard.page.locator(".map-legend li").all_inner_texts()
        expected = state_counts(read(shared_data / name, key))
        assert set(counts) >= {f"{state.capitalize()} {n:,}" for state, n in expected.items() if n}


@pytest.fixture
def vendor(tmp_path):
    """Raw answers with an unknown code, and their key in another file."""
    header, key, *rows = template_csv().splitlines()
    rows[2] = rows[2][:-1] + "?"
    (tmp_path / "spring.csv").write_text("\n".join([header, *rows]))
    (tmp_path / "autumn.csv").write_text("\n".join([header, *rows[1:]]))
    (tmp_path / "key.txt").write_text(key.removeprefix("KEY,,,"))
    return tmp_path


@pytest.fixture
def scored(tmp_path):
    """200 examinees at two sites on 20 scored items."""
    right = simulate(examinees=200, items=20, seed=1).responses().scored
    table = pd.DataFrame(right.to_numpy(), columns=[f"Q{n + 1}" for n in range(20)])
    table.insert(0, "site", ["Łódź", "Brno"] * 100)
    table.insert(0, "id", [f"s{n}" for n in range(200)])
    table.to_csv(tmp_path / "scored.csv", index=False, float_format="%g", encoding="utf-8-sig")
    return table


def unfold(dashboard, summary):
    dashboard.page.locator("summary", has_text=summary).first.click()
    return dashboard


def edit(dashboard, item, column, text):
    dashboard.page.locator(".grid").scroll_into_view_if_needed()
    dashboard.page.locator(f'.grid [row-id="{item}"] [col-id="{column}"]').click()
    dashboard.page.locator(".grid .ag-cell-inline-editing input").fill(text)
    dashboard.page.keyboard.press("Enter")


def test_questions_are_asked_one_at_a_time_and_choices_are_kept(vendor, dashboard):
    page, key = dashboard.page, (vendor / "key.txt").read_text()
    dashboard.upload(vendor / "spring.csv")
    type_key(dashboard, key[:-2])
    expect(answer(dashboard)).to_contain_text("39 answers in the typed key, but 40 items")
    expect(dashboard.box(KEY_BOX)).to_have_value(key[:-2])
    type_key(dashboard, key)
    expect(answer(dashboard)).to_contain_text("'Q40' has '?' in row 4")
    dashboard.press("No answer")
    expect(answer(dashboard)).to_contain_text("12 examinees and 40 items")
    expect(page.get_by_text("In use: the typed key")).to_be_visible()

    dashboard.choose("Last item", "Q30").choose("Role of site", "Not used")
    dashboard.type("Excluded examinees", "example-01")
    expect(answer(dashboard)).to_contain_text("12 examinees and 30 items. 1 is set aside")
    page.reload()
    expect(dashboard.field("Role of site")).to_contain_text("Not used")

    dashboard.open().upload(vendor / "autumn.csv").press("Read it the same way")
    expect(answer(dashboard)).to_contain_text("What is the answer key?")
    dashboard.upload(vendor / "key.txt", zone=".question .drop-zone")
    expect(answer(dashboard)).to_contain_text("11 examinees and 30 items")
    expect(page.get_by_text("In use: the key in 'key.txt'")).to_be_visible()
    unfold(dashboard, "Undo all my choices").settled()
    expect(answer(dashboard)).to_contain_text("11 examinees and 30 items")
    dashboard.press("Undo them all").choose("Meaning of ?", "Wrong")
    expect(answer(dashboard)).to_contain_text("11 examinees and 40 items")


def test_a_key_that_is_being_typed_outlasts_another_edit(vendor, dashboard):
    dashboard.upload(vendor / "autumn.csv")
    dashboard.box(KEY_BOX).fill("ABCD ABCD")
    dashboard.choose("Role of site", "Not used")
    expect(dashboard.page.get_by_role("button", name="Undo", exact=True)).to_be_visible()
    expect(dashboard.box(KEY_BOX)).to_have_value("ABCD ABCD")


def test_after_an_unusable_file_the_right_one_is_read(scored, tmp_path, dashboard):
    (tmp_path / "scan.png").write_bytes(bytes(range(256)) * 20)
    dashboard.upload(tmp_path / "scan.png")
    expect(dashboard.page.locator("#view .notice.error")).to_contain_text("is not a table")
    dashboard.upload(tmp_path / "scored.csv")
    expect(answer(dashboard)).to_contain_text("200 examinees")
    dashboard.page.locator(".files li", has_text="scan.png").locator("summary").click()
    dashboard.press("Remove the file")
    expect(dashboard.page.locator("#view")).not_to_contain_text("scan.png")


def test_roles_and_encodings_of_files(scored, tmp_path, dashboard):
    scored[:120].to_csv(tmp_path / "east.csv", index=False, encoding="cp1250")
    scored[120:].assign(site="Graz").to_csv(tmp_path / "west.csv", index=False)
    dashboard.upload(tmp_path / "east.csv", tmp_path / "west.csv")
    expect(dashboard.field("Encoding")).to_contain_text("Detected")
    dashboard.choose("Encoding", "Central European")
    expect(dashboard.field("site")).to_contain_text("Łódź")
    dashboard.choose("Role", "Not used")
    expect(answer(dashboard)).to_contain_text("80 examinees")


def test_quick_edits_all_count_and_a_choice_that_no_longer_applies_lapses(
    scored, tmp_path, dashboard
):
    dashboard.upload(tmp_path / "scored.csv")
    held = []
    dashboard.page.route("**/_dash-update-component*", lambda route: held.append(route))
    dashboard.field("site").get_by_text("Brno").click()
    dashboard.pick("Excluded items", "Q20").page.keyboard.press("Escape")
    dashboard.pick("Order of testing", "Confirmed: as read").page.wait_for_timeout(200)
    for route in held:
        route.continue_()
    dashboard.page.unroute("**/_dash-update-component*")
    expect(dashboard.page.get_by_role("button", name="Undo", exact=True)).to_have_count(3)
    expect(answer(dashboard)).to_contain_text("100 are set aside")
    expect(dashboard.page.locator(".map-legend")).to_contain_text("Excluded 100")

    dashboard.choose("Role of site", "Not used").choose("Last item", "Q15")
    expect(answer(dashboard)).to_contain_text("200 examinees and 15 items")
    expect(answer(dashboard)).not_to_contain_text("set aside")
    expect(dashboard.page.locator("#view")).not_to_contain_text("option:")


def test_the_item_map_can_be_edited_and_mended(scored, tmp_path, dashboard):
    dashboard.upload(tmp_path / "scored.csv")
    edit(unfold(dashboard, "Item map"), "Q1", "section", "Reading")
    dashboard.settled()
    edit(dashboard, "Q9", "section", "Maths")
    expect(answer(dashboard)).to_contain_text("with 2 timed sections")
    edit(dashboard, "Q2", "points", "many")
    expect(dashboard.page.locator("#view .notice.error")).to_contain_text("many")
    edit(dashboard, "Q2", "points", "3")
    dashboard.settled().press("Use one clock")
    expect(answer(dashboard)).to_contain_text("200 examinees and 20 items.")
    expect(dashboard.page.locator('.grid [row-id="Q2"] [col-id="points"]')).to_have_text("3")


def test_proposed_sections_are_confirmed(shared_data, dashboard):
    dashboard.upload(shared_data / "misread/three_sections.csv").press(
        "Yes, they were timed separately"
    )
    expect(answer(dashboard)).to_contain_text("with 3 timed sections")
    expect(dashboard.page.get_by_text("Shares are weighted")).to_be_visible()


def test_the_unit_of_times_shows_in_the_totals(scored, tmp_path, dashboard):
    scored.assign(Duration=range(1100, 1300)).to_csv(tmp_path / "timed.csv", index=False)
    dashboard.upload(tmp_path / "timed.csv").choose("Unit of the time used", "Seconds")
    expect(dashboard.page.locator(".clock")).to_contain_text("from 18 to 22 minutes")
