"""Whole visits, from the Start page to an answer."""

import zipfile

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.studies import write_study
from tests.servers import Server

LIMITS = ["50 min", "55 min", "60 min"]


def conditions(dashboard):
    """Each card's label and verdict."""
    cards = dashboard.page.locator(".condition").all()
    return {c.locator("h3").inner_text(): c.locator(".badge").inner_text() for c in cards}


def fits(server):
    return server.output.count(" started.")


def kinds(chart):
    return {trace.get("type", "scatter") for trace in chart["data"]}


def test_a_real_file_gives_the_three_central_charts(dashboard, shared_data):
    dashboard.upload(shared_data / "mars_4min" / "responses.csv")
    expect(dashboard.page.locator(".lead")).to_contain_text("102 examinees and 40 items")

    dashboard.press("See the verdict")
    assert conditions(dashboard) == {"All examinees": "Fails"}
    assert kinds(dashboard.chart("curves")) == {"scatter"}
    assert "surface" in kinds(dashboard.view("Who and when").chart("surface"))
    assert "surface" not in kinds(dashboard.press("Contours").chart("surface"))
    dashboard.view("Items")
    assert dashboard.chart("difficulty")["data"] and dashboard.chart("slope")["data"]


def test_the_example_is_cached_across_a_restart(visit, tmp_path):
    with Server(tmp_path) as server:
        dashboard = visit(server.address).open().example("Three limits")
        assert len(conditions(dashboard)) == 9
        assert list(conditions(dashboard.press("form", "Keep apart"))) == LIMITS
        counting_guesses = dashboard.page.locator(".meter").all_inner_texts()
        blanks_only = dashboard.choose("Model", "irt").page.locator(".meter").all_inner_texts()
        assert blanks_only != counting_guesses
        assert fits(server) == 2
        search = dashboard.page.evaluate("location.search")
        dashboard.page.close()

    with Server(tmp_path) as server:
        dashboard = visit(server.address).open(search)
        assert dashboard.page.locator(".meter").all_inner_texts() == blanks_only
        dashboard.choose("Model", "hybrid")
        assert dashboard.page.locator(".meter").all_inner_texts() == counting_guesses
        assert fits(server) == 0


def test_a_first_upload_ends_in_a_report(dashboard, tmp_path):
    page, shares = dashboard.page, {"a<b & c>d": 0.6, "=roomy": 0.0}
    dashboard.upload(write_study(tmp_path / "spring.csv", shares, blank=0.5))
    dashboard.press("See the verdict").press("condition", "Compare by")
    assert conditions(dashboard) == {"=roomy": "Meets", "a<b & c>d": "Fails"}
    expect(page.locator("#card-curves .chart")).to_contain_text("a<b & c>d")

    curves = page.locator("#card-curves")
    table = pd.read_csv(dashboard.download(curves.get_by_role("link", name="Data")).path())
    assert len(table) == 80
    picture = dashboard.download(curves.get_by_role("button", name="Picture"))
    assert picture.path().read_bytes().startswith(b"\x89PNG")

    def take(name):
        page.locator("summary", has_text="Download").click()
        return dashboard.download(page.locator(".menu a", has_text=name).first)

    assert "xl/workbook.xml" in zipfile.ZipFile(take("Excel workbook").path()).namelist()
    assert all(name.endswith(".csv") for name in zipfile.ZipFile(take("CSV").path()).namelist())
    headline, report = page.locator(".lead h2").inner_text(), take("Prints to PDF")
    assert report.suggested_filename == "spring - report.html"
    report.save_as(tmp_path / "report.html")
    assert "cand-0" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("body")).to_contain_text(headline)
    expect(page.locator(".js-plotly-plot").first).to_be_visible()


def test_comparing_three_limits_never_refits(dashboard, server, visit):
    page = dashboard.example("Three limits").page
    before = fits(server)
    assert conditions(dashboard.press("form", "Keep apart")) == dict.fromkeys(LIMITS, "Fails")

    dashboard.type("Percent allowed at three quarters of the test", 40)
    dashboard.type("Percent allowed at the last item", 70)
    assert conditions(dashboard) == dict.fromkeys(LIMITS, "Meets")
    expect(page.get_by_label("Percent allowed at the last item")).to_be_focused()

    assert list(conditions(dashboard.press("55 min", "Groups shown"))) == ["50 min", "60 min"]
    expect(page.locator("#card-curves .chart")).not_to_contain_text("55 min")
    colleague = visit(server.address).open(page.evaluate("location.search"))
    assert conditions(colleague) == {"50 min": "Meets", "60 min": "Meets"}
    page.go_back()
    assert list(conditions(dashboard.settled())) == LIMITS

    dashboard.view("Scores").type("Cut score", 30)
    assert dashboard.chart("passes-lost")["data"]
    assert fits(server) == before


FITS_THE_SCREEN = """() => {
    const [head, stage, foot] = [...document.querySelector(".slide").children];
    const inner = stage.firstElementChild.getBoundingClientRect();
    return inner.top >= head.getBoundingClientRect().bottom
        && inner.bottom <= foot.getBoundingClientRect().top
        && foot.getBoundingClientRect().bottom <= innerHeight
        && document.documentElement.scrollHeight <= innerHeight
        && document.documentElement.scrollWidth <= innerWidth;
}"""
SMALLEST_CHART_TEXT = """() => Math.min(100, ...[...document.querySelectorAll(".chart text")]
    .filter((text) => text.textContent).map((text) => parseFloat(text.style.fontSize)))"""


def test_presenting(dashboard):
    page = dashboard.example("Three limits").page
    dashboard.open(page.evaluate("location.search") + "&row=1").press("Present")
    assert page.evaluate("document.fullscreenElement !== null")
    assert set(conditions(dashboard).values()) == {"Fails"}
    dashboard.type("Percent allowed at three quarters of the test", 60)
    dashboard.type("Percent allowed at the last item", 90)
    assert set(conditions(dashboard).values()) == {"Meets"}

    count, topics = int(page.locator(".count").inner_text().split("/")[1]), []
    for number in range(1, count + 1):
        expect(page.locator(".count")).to_have_text(f"{number} / {count}")
        dashboard.settled()
        topics.append(page.locator(".slide .eyebrow").inner_text())
        assert page.evaluate(FITS_THE_SCREEN), topics[-1]
        assert page.evaluate(SMALLEST_CHART_TEXT) >= 20, topics[-1]
        page.keyboard.press("ArrowRight")
    assert len(set(topics)) == count >= 8
    assert not any("One examinee" in topic for topic in topics)

    page.keyboard.press("ArrowLeft")
    expect(page.locator(".count")).to_have_text(f"{count - 1} / {count}")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Present")).to_be_focused()
    assert "slide" not in dashboard.address


@pytest.mark.parametrize("groups", [3, 9])
def test_long_labels_fit_on_the_verdict_slide(dashboard, tmp_path, groups):
    label = "Regional centre {} with extended accommodations and a separate reading room"
    shares = {label.format(number): 0.2 for number in range(groups)}
    dashboard.upload(write_study(tmp_path / "centres.csv", shares, size=60, items=20))
    dashboard.open(f"?study={dashboard.address['study'][0]}&by=condition&slide=1")
    assert len(conditions(dashboard)) == min(groups, 6)
    assert dashboard.page.evaluate(FITS_THE_SCREEN)
    dashboard.page.set_viewport_size({"width": 1920, "height": 1080})
    assert dashboard.page.evaluate(FITS_THE_SCREEN)
