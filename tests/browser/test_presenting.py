"""The meeting."""

import pytest
from playwright.sync_api import expect

from tests.browser.studies import write_study

FITS_THE_SCREEN = """() => {
    const box = (part) => document.querySelector(`.slide > ${part}`).getBoundingClientRect();
    const inner = box(".stage > *");
    return inner.top >= box("header").bottom - 1 && inner.bottom <= box(".stage").bottom + 1
        && inner.right <= innerWidth && box("footer").bottom <= innerHeight;
}"""
SMALLEST_CHART_TEXT = """() => Math.min(100, ...[...document.querySelectorAll(".chart text")]
    .filter((text) => text.textContent).map((text) => parseFloat(text.style.fontSize)))"""


@pytest.fixture
def presenting(limits):
    return limits.press("Present")


def test_the_usual_deck_fits_the_screen_and_turns_by_every_key(presenting):
    page, counter = presenting.page, presenting.page.locator(".count")
    assert page.evaluate("document.fullscreenElement !== null")
    count, topics = int(counter.inner_text().split("/")[1]), []
    for number in range(1, count + 1):
        expect(counter).to_have_text(f"{number} / {count}")
        presenting.settled()
        topics.append(page.locator(".slide .eyebrow").inner_text())
        assert page.evaluate(FITS_THE_SCREEN), topics[-1]
        assert page.evaluate(SMALLEST_CHART_TEXT) >= 20, topics[-1]
        page.keyboard.press(("Space", "ArrowRight", "ArrowDown", "PageDown")[number % 4])
    assert 6 <= len(set(topics)) == count <= 8

    for back, key in enumerate(("ArrowLeft", "ArrowUp", "PageUp", "Shift+Space"), 1):
        page.keyboard.press(key)
        expect(counter).to_have_text(f"{count - back} / {count}")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Present")).to_be_focused()
    assert "slide" not in presenting.address


def test_the_deck_is_arranged_by_keyboard_and_saved_with_the_study(presenting):
    page, study = presenting.press("Edit slides").page, presenting.address["study"][0]
    titles = page.locator(".arranging .title")
    first, second, third, *rest = titles.all_inner_texts()
    page.get_by_role("button", name=f"Move down: {first}", exact=True).focus()
    for order in ([second, first, third], [second, third, first]):
        page.keyboard.press("Space")
        expect(titles).to_have_text([*order, *rest])
        presenting.settled()
    presenting.press(f"Drop: {second}").type("Headline", "Allow 80 minutes")
    expect(page.locator(".slide h1")).to_have_text("Allow 80 minutes")

    presenting.open(f"?study={study}").press("Present").press("Edit slides")
    expect(titles).to_have_text([third, first, *rest])
    expect(presenting.box("Headline")).to_have_value("Allow 80 minutes")


def test_nine_long_labels_fit_on_the_verdict_slide(dashboard, tmp_path):
    label = "Regional centre {} with extended accommodations and a separate reading room"
    shares = {label.format(number): 0.6 for number in range(9)}
    dashboard.upload(write_study(tmp_path / "centres.csv", shares, size=60, items=20, blank=1))
    dashboard.open(f"?study={dashboard.address['study'][0]}&by=condition&slide=3")
    assert len(dashboard.conditions()) == 9
    assert dashboard.page.evaluate(FITS_THE_SCREEN)
    dashboard.page.set_viewport_size({"width": 1920, "height": 1080})
    assert dashboard.page.evaluate(FITS_THE_SCREEN)
