"""Whole visits, from the Start page to an answer."""

import zipfile

import pandas as pd
from playwright.sync_api import expect

from speeddash.examples import EXAMPLES
from speeddash.simulation.clock import simulate
from tests.browser.studies import sectioned, timed, write_study
from tests.servers import Server

ORDER = "Did everyone see the items in this order"


def fits(server):
    return server.output.count(" started.")


def kinds(chart):
    return {trace.get("type", "scatter") for trace in chart["data"]}


def test_a_real_file_gives_the_three_central_charts(dashboard, shared_data):
    dashboard.upload(shared_data / "mars_4min" / "responses.csv")
    assert dashboard.press("See the verdict").conditions() == {"All examinees": "Fails"}
    assert kinds(dashboard.chart("curves")) == {"scatter"}
    assert "surface" in kinds(dashboard.view("Who and when").chart("surface"))
    assert "surface" not in kinds(dashboard.tick("Show as", "Contours").chart("surface"))
    dashboard.view("Items")
    assert dashboard.chart("difficulty")["data"] and dashboard.chart("slope")["data"]


def test_every_example_answers_without_scrolling(dashboard):
    for example in EXAMPLES.values():
        page = dashboard.example(example.title).page
        for part in (".lead h2", ".conditions", "#card-curves .chart"):
            expect(page.locator(part), example.key).to_be_in_viewport(ratio=1)
        page.go_back()


def test_a_fit_is_cached_across_a_restart(visit, tmp_path):
    with Server(tmp_path) as server:
        dashboard = visit(server.address).open().example(EXAMPLES["300-switch"].title)
        counting_guesses = dashboard.page.locator(".meter").all_inner_texts()
        blanks_only = (
            dashboard.choose("Model", "Plain IRT").page.locator(".meter").all_inner_texts()
        )
        assert blanks_only != counting_guesses
        assert fits(server) == 2
        search = dashboard.page.evaluate("location.search")
        dashboard.page.close()

    with Server(tmp_path) as server:
        dashboard = visit(server.address).open(search)
        assert dashboard.page.locator(".meter").all_inner_texts() == blanks_only
        dashboard.choose("Model", "HYBRID")
        assert dashboard.page.locator(".meter").all_inner_texts() == counting_guesses
        assert fits(server) == 0


def test_a_first_upload_ends_in_a_report(dashboard, tmp_path):
    page, shares = dashboard.page, {"a<b & c>d": 0.6, "=roomy": 0.0}
    dashboard.upload(write_study(tmp_path / "spring.csv", shares, 600, blank=0.5))
    dashboard.press("See the verdict").tick("Compare by", "condition")
    expect(page.locator("#view")).to_contain_text(ORDER)
    assert dashboard.press("Yes").conditions() == {"=roomy": "Meets", "a<b & c>d": "Fails"}
    expect(page.locator("#card-curves .chart")).to_contain_text("a<b & c>d")
    page.reload()
    expect(dashboard.settled().page.locator("#view")).not_to_contain_text(ORDER)

    curves = page.locator("#card-curves")
    table = pd.read_csv(dashboard.download(curves.get_by_role("link", name="Data")).path())
    assert len(table) == 80
    picture = dashboard.download(curves.get_by_role("button", name="Picture"))
    assert picture.path().read_bytes().startswith(b"\x89PNG")

    def take(name):
        page.locator("summary", has_text="Download").click()
        return dashboard.download(page.locator(f'.menu a[href*="{name}"]'))

    parts = {"tables.xlsx": "xl", "slides.pptx": "ppt", "summary.docx": "word"}
    for name, folder in parts.items():
        assert zipfile.Path(take(name).path(), f"{folder}/").exists()
    headline, report = page.locator(".lead h2").inner_text(), take("report.html")
    assert report.suggested_filename == "spring - report.html"
    report.save_as(tmp_path / "report.html")
    assert "cand-0" not in (tmp_path / "report.html").read_text(encoding="utf-8")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("body")).to_contain_text(headline)
    expect(page.locator(".js-plotly-plot").first).to_be_visible()


def test_comparing_three_limits_never_refits(limits, server, visit):
    dashboard = limits.tick("Compare by", "site")
    page, before = dashboard.page, fits(server)
    assert len(dashboard.conditions()) == 6
    assert list(dashboard.tick("Keep apart", "site").conditions()) == ["40 min", "44 min", "80 min"]

    dashboard.type("Percent allowed at three quarters of the test", 60)
    dashboard.type("Percent allowed at the last item", 90)
    assert set(dashboard.conditions().values()) == {"Meets"}

    dashboard.tick("Groups shown", "44 min")
    expect(page.locator("#card-curves .chart")).not_to_contain_text("44 min")
    colleague = visit(server.address).open(page.evaluate("location.search"))
    assert colleague.conditions() == dashboard.conditions()
    page.go_back()
    expect(page.locator("#card-curves .chart")).to_contain_text("44 min")

    assert dashboard.view("Scores").type("Cut scores", 25).chart("passes-lost")["data"]
    assert fits(server) == before


def test_times_propose_their_limit_and_then_judge_it(reviewing):
    dashboard = reviewing(timed()).press("Yes, 30 minutes")
    page = dashboard.page
    expect(dashboard.field("Model")).to_contain_text("Timed")
    assert list(dashboard.conditions().values()) == ["Fails"]

    assert dashboard.view("Time").chart("time-used")["data"]
    assert dashboard.type("Examinee id", timed()["id"][0]).chart("examinee-pace")["data"]

    before = dashboard.view("Plan").page.locator("#card-plan header").inner_text()
    dashboard.pick("Leave out", "Q7").page.keyboard.press("Escape")
    assert dashboard.settled().address["drop"] == ["Q7"]
    expect(page.locator("#card-plan header")).not_to_have_text(before)


def test_sections_are_confirmed_timed_and_planned(dashboard, tmp_path):
    sectioned().to_csv(tmp_path / "battery.csv", index=False)
    dashboard.upload(tmp_path / "battery.csv").press("Yes, each was timed").press("See the verdict")
    page = dashboard.confirm_order().press("Yes, 19 minutes").page
    dashboard.confirm_order().type("Minutes allowed for Maths", 45).confirm_order()
    assert dashboard.conditions() == {"Maths · 45 min": "Meets", "Reading · 19 min": "Fails"}
    expect(page.locator(".lead h2")).to_contain_text("Reading")
    expect(dashboard.choose("Section", "Maths").page.locator("#card-curves")).to_contain_text(
        "Maths"
    )

    dashboard.view("Plan").page.get_by_role("slider", name="Minutes for Reading").press("End")
    expect(page.locator("#card-plan-sections")).not_to_contain_text("With 64 minutes in all")
    assert "plan_minutes:Reading" in dashboard.settled().address


def test_total_times_alone_are_judged(reviewing):
    sitting = simulate(examinees=300, items=30, minutes=80)
    dashboard = reviewing(sitting.frame(time_used=True)[["id", "Duration (in seconds)"]])
    assert dashboard.type("Minutes allowed", 80).conditions() == {"All examinees": "Meets"}
    expect(dashboard.page.locator("#card-curves .chart")).to_contain_text("Minutes used")
    expect(dashboard.page.get_by_role("navigation")).not_to_contain_text("Items")
