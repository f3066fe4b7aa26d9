"""A study keeps its settings, and what is downloaded is what is on show."""

from playwright.sync_api import expect

from tests.servers import Visitor, responses_csv

LAST = "Percent allowed at the last item"


def take(dashboard, name):
    dashboard.page.locator("summary", has_text="Download").click()
    return dashboard.page.locator(".menu a", has_text=name).first


def test_only_a_control_changes_what_is_saved_and_the_file_holds_it(dashboard, tmp_path):
    def reopened():
        return dashboard.open().example("Few finish").box(LAST)

    page = dashboard.example("Few finish").page
    usual, link = dashboard.box(LAST).input_value(), page.evaluate("location.search")
    dashboard.type(LAST, 55)
    page.go_back()
    expect(dashboard.box(LAST)).to_have_value(usual)
    expect(dashboard.open(link).box(LAST)).to_have_value(usual)
    dashboard.open(f"{link}&last=99").view("Plan")
    expect(reopened()).to_have_value("55")

    seen, file = dashboard.conditions(), tmp_path / "sent.speeddash"
    dashboard.download(take(dashboard, "The study")).save_as(file)
    dashboard.type(LAST, "")
    expect(reopened()).to_have_value(usual)

    dashboard.open().upload(file).view("Verdict")
    expect(dashboard.box(LAST)).to_have_value("55")
    expect(page.locator("#header .badge")).to_have_text("Simulated")
    assert dashboard.conditions() == seen and len(seen) == 2


def test_a_download_that_would_not_match_the_page_is_refused(dashboard, visit, server, tmp_path):
    (tmp_path / "a.csv").write_bytes(responses_csv())
    study = dashboard.upload(tmp_path / "a.csv").address["study"][0]
    dashboard.open(f"?study={study}&model=irt")
    Visitor(server.address).upload({"a.csv": responses_csv(seed=1)}, study)
    take(dashboard, "Prints to PDF").click()
    expect(dashboard.page.locator("#transfer-state")).to_contain_text("would not have matched")
    dashboard.faults.clear()
    report = dashboard.download(take(dashboard.settled(), "Prints to PDF"))
    assert report.suggested_filename == "a - report.html"
    expect(dashboard.page.locator("#transfer-state")).to_be_hidden()
