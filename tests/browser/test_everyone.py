"""Keyboard use, contrast and labels, in light and in dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def serious(page):
    # Opacity in mid-transition would read as poor contrast.
    page.emulate_media(reduced_motion="reduce")
    found = Axe().run(page).response["violations"]
    return [
        (rule["id"], node["html"], node["failureSummary"])
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:2]
    ]


@pytest.mark.parametrize(
    ("scheme", "views"),
    [("light", ["Data", "Items", "Plan"]), ("dark", ["Who and when", "Scores", "Technical"])],
)
def test_axe_finds_nothing_serious(visit, server, scheme, views):
    dashboard = visit(server.address, color_scheme=scheme).open()
    page = dashboard.example("Three in ten").page
    for summary in ("Table and method", "More settings", "Download"):
        page.locator("summary", has_text=summary).first.click()
    assert not serious(page)
    for view in views:
        assert not serious(dashboard.view(view).page), view
    assert not serious(dashboard.press("Present").press("Edit slides").page)
    assert not serious(dashboard.open().page)


def test_the_keyboard_alone_reaches_a_verdict(dashboard):
    page = dashboard.page

    def tab_to(text):
        focused = page.locator(":focus-visible")
        for _ in range(40):
            page.keyboard.press("Tab")
            if focused.count() and focused.inner_text().startswith(text):
                expect(focused).to_have_css("outline-style", "solid")
                page.keyboard.press("Enter")
                return
        pytest.fail(f"Tab never reached {text}")

    tab_to("Three in ten")
    expect(page.locator(".condition .badge")).to_have_text("Fails")
    expect(page.get_by_role("link", name="Verdict", exact=True)).to_be_focused()
    tab_to("Technical")
    expect(page.locator("#card-convergence")).to_be_visible()


def test_a_narrow_screen_never_scrolls_sideways(visit, server):
    dashboard = visit(server.address, width=390, height=800).open().example("Three in ten")
    for view in ("Verdict", "Who and when", "Scores", "Plan"):
        assert dashboard.view(view).page.evaluate("document.body.scrollWidth") <= 390, view


def test_the_theme_turns_the_charts_too_and_is_remembered(dashboard):
    page = dashboard.example("Three in ten").press("Switch between light and dark").page
    page.reload()
    dashboard.settled()
    paper = page.locator("#card-curves .main-svg").first
    card = page.locator("#card-curves").evaluate("(card) => getComputedStyle(card).backgroundColor")
    expect(paper).to_have_css("background-color", card)
    assert card != "rgb(255, 255, 255)"
