"""Files through the real upload page, and the Data view's questions and choices."""

import pytest
from playwright.sync_api import expect

from speeddash.reading import read
from speeddash.reading.preview import state_counts
from speeddash.reading.template import template_csv

ITAN_KEY = "layouts/itan_star_omit_key.csv"
SAMPLES = {
    "mars_4min/responses.csv": (102, 40, None),
    "psvtr/responses.csv": (516, 30, None),
    "pirls2011/responses.csv": (3480, 35, None),
    "credential/responses.csv": (1636, 170, "credential/key.csv"),
    "mathexam14w/responses.csv": (729, 13, None),
    "layouts/conquest_ex1.dat": (1000, 12, "acddbcebbacc"),
    "layouts/itan_star_omit.csv": (39, 50, ITAN_KEY),
    "layouts/itan.xlsx": (39, 50, ITAN_KEY),
    "layouts/itan_semicolon.csv": (37, 60, "ABCDE" * 12),
    "layouts/moodle_grades.csv": (460, 9, None),
    "layouts/mars_long.csv": (102, 40, None),
}


def answer(dashboard):
    return dashboard.page.locator(".lead h2")


def type_key(dashboard, key):
    dashboard.page.get_by_label("Type or paste the right answers").fill(key)
    dashboard.press("Use this key")


def test_every_sample_reads_right(shared_data, dashboard):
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
        assert set(counts) == {f"{state.capitalize()} {n:,}" for state, n in expected.items()}


@pytest.fixture
def vendor(tmp_path):
    """Raw answers with an unknown code, and their key in another file."""
    header, key, *rows = template_csv().splitlines()
    rows[2] = rows[2][:-1] + "?"
    (tmp_path / "spring.csv").write_text("\n".join([header, *rows]))
    (tmp_path / "autumn.csv").write_text("\n".join([header, *rows[1:]]))
    (tmp_path / "key.txt").write_text(key.removeprefix("KEY,,,"))
    return tmp_path


def test_questions_are_asked_one_at_a_time_and_choices_are_kept(vendor, dashboard):
    page, key = dashboard.page, (vendor / "key.txt").read_text()
    dashboard.upload(vendor / "spring.csv")
    type_key(dashboard, key[:-2])
    expect(answer(dashboard)).to_contain_text("39 answers in the key, but 40 items")
    expect(page.get_by_label("Type or paste the right answers")).to_have_value(key[:-2])
    type_key(dashboard, key)
    expect(answer(dashboard)).to_contain_text("'Q40' has '?' in row 4")
    dashboard.press("No answer")
    expect(answer(dashboard)).to_contain_text("12 examinees and 40 items")

    dashboard.choose("Last item", "Q30").choose("Role of site", "ignore")
    dashboard.type("Excluded examinees", "nobody")
    expect(page.locator("#view .notice.error")).to_contain_text("No examinee has the id 'nobody'")
    dashboard.type("Excluded examinees", "example-01")
    page.reload()
    expect(answer(dashboard)).to_contain_text("12 examinees and 30 items. 1 is set aside")
    expect(page.get_by_label("Role of site")).to_have_value("ignore")

    dashboard.open().upload(vendor / "autumn.csv").press("Read it the same way")
    expect(answer(dashboard)).to_contain_text("11 examinees and 30 items")
    expect(answer(dashboard)).not_to_contain_text("set aside")
    dashboard.press("Undo all my choices")
    expect(answer(dashboard)).to_contain_text("What is the answer key?")
    dashboard.upload(vendor / "key.txt", zone=".question .drop-zone")
    dashboard.choose("Meaning of ?", "wrong")
    expect(answer(dashboard)).to_contain_text("11 examinees and 40 items")
    dashboard.press("50 min", group="limit")
    expect(answer(dashboard)).to_contain_text("5 are set aside")


def test_an_unreadable_file_says_why(tmp_path, dashboard):
    (tmp_path / "scan.png").write_bytes(bytes(range(256)) * 20)
    dashboard.upload(tmp_path / "scan.png")
    expect(dashboard.page.locator("#view .notice.error")).to_contain_text(
        "'scan.png' is not a table"
    )
