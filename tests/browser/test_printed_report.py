from speeddash.report.contents import Report
from speeddash.report.html import report_html
from tests.reviews import LONG, SHORT, speeded

SPILLS = """() => [...document.querySelectorAll("table, .chart")]
    .filter(one => one.checkVisibility())
    .filter(one => one.getBoundingClientRect().right
        > document.body.getBoundingClientRect().right + 1)
    .map(one => one.closest("article").id)"""


def test_the_report_draws_offline_shows_labels_as_typed_and_fits_the_paper(visit, tmp_path):
    file = tmp_path / "report.html"
    file.write_bytes(report_html(Report(speeded())))
    page = visit(file.as_uri(), offline=True).page
    page.goto(file.as_uri())
    page.locator("body.drawn").wait_for()

    assert page.locator(".chart .plot-container").count() == page.locator(".chart").count() > 5
    assert {SHORT, LONG} <= set(page.locator("#curves .annotation-text").all_text_contents())
    assert not page.locator('.modebar-btn[data-title^="Share"]').count()
    page.emulate_media(media="print")
    assert page.evaluate(SPILLS) == []
