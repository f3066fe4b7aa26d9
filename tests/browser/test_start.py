"""The start page and its list of studies."""

import io
import json

from playwright.sync_api import expect

from speeddash.storage.store import Store
from tests.servers import Server, responses_csv


def test_studies_are_marked_searched_renamed_exported_deleted_and_imported(visit, tmp_path):
    store = Store(tmp_path / "data")
    files = {"Frühling.csv": responses_csv(), "empty.csv": b"", "lost.csv": responses_csv()}
    spring, empty, lost = (store.create({name: io.BytesIO(files[name])}) for name in files)
    store.reading(spring), store.reading(empty)
    record = store.home(lost.id) / "study.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"changed": None}))

    with Server(store.folder) as server:
        tab = visit(server.address).open()
        page, rows = tab.page, tab.page.locator(".studies li:visible")

        def delete(text):
            rows.filter(has_text=text).get_by_text("Delete", exact=True).click()
            page.get_by_role("button", name="Delete for good").click()
            expect(rows.filter(has_text=text)).to_have_count(0)

        expect(rows).to_contain_text(["record is damaged", "Cannot be read yet", "150 examinees"])
        delete("lost.csv")
        assert not store.exists(lost.id)
        search = page.get_by_label("Search the studies")
        search.fill("nothing like it")
        expect(rows).to_have_text(["No study matches."])
        search.fill("FRUH")
        expect(rows.locator("strong")).to_have_text(["Frühling"])

        rows.get_by_text("Rename").click()
        tab.box("New name").fill("A slip")
        page.keyboard.press("Escape")
        rows.get_by_text("Rename").click()
        expect(tab.box("New name")).to_have_value("Frühling")
        assert tab.box("New name").bounding_box()["width"] > 150
        assert store.study(spring.id).name == "Frühling"
        tab.type("New name", "Früh <i>pilot</i>")
        expect(rows.locator("strong").first).to_have_text("Früh <i>pilot</i>")

        exported = tab.download(rows.get_by_role("link", name="Export").first)
        assert exported.suggested_filename == "Früh _i_pilot__i_.speeddash"
        exported.save_as(tmp_path / exported.suggested_filename)
        delete("pilot")
        gone = tab.open(f"?study={spring.id}").page.get_by_role("alert")
        expect(gone).to_contain_text("cannot be opened")
        tab.open().upload(tmp_path / exported.suggested_filename, zone="text=Import a study")
        expect(page.locator("#header h1")).to_have_text("Früh <i>pilot</i>")
        page.close()


def test_the_template_reads_as_it_is(dashboard, tmp_path):
    template = dashboard.download(dashboard.page.get_by_role("link", name="Download a template"))
    template.save_as(tmp_path / "template.csv")
    dashboard.upload(tmp_path / "template.csv")
    expect(dashboard.page.get_by_role("button", name="See the verdict")).to_be_visible()
