"""Boxes, lists, tables and charts as a person works them."""

from playwright.sync_api import expect

from tests.browser.studies import three_limits

LAST = "Percent allowed at the last item"


def test_a_box_never_keeps_a_value_that_is_not_in_force(limits):
    box, message = limits.box(LAST), limits.page.locator("#message")
    for wrong in ("250", "-1", "a fifth"):
        limits.type(LAST, wrong)
        expect(message).to_contain_text("was not changed. Type a number from 0 up to 100.")
        expect(box).to_have_value("20")
    limits.type(LAST, "")
    expect(box).to_have_value("20")
    assert "last" not in limits.address

    for _ in range(2):
        limits.type(LAST, "27,5%")
        expect(box).to_have_value("27.5")
        expect(box).to_be_focused()
        assert limits.address["last"] == ["27.5"]
        limits.press("Reset")
        expect(box).to_have_value("20")

    limits.view("Scores").type("Cut scores", "30;20")
    expect(limits.box("Cut scores")).to_have_value("20, 30")


def test_the_last_group_cannot_be_hidden(limits):
    for label in ("40 min", "44 min", "80 min"):
        limits.tick("Groups shown", label)
    assert limits.address["hide"] == ["40 min", "44 min"]
    expect(limits.page.get_by_role("checkbox", name="80 min")).to_be_checked()


def test_a_wrong_setting_is_kept_to_be_mended(limits):
    limits.page.get_by_text("More settings").click()
    limits.type("Passages", "1-8, 7-15")
    expect(limits.page.get_by_role("alert")).to_contain_text("“7-15” does not mark a passage")
    expect(limits.box("Passages")).to_have_value("1-8, 7-15")
    assert len(limits.type("Passages", "").conditions()) == 3


def test_who_and_when_has_its_controls(limits):
    page = limits.view("Who and when").page
    surface = page.locator("#card-surface .js-plotly-plot")
    camera = "(chart) => chart.layout.scene.camera.eye"
    first, box = surface.evaluate(camera), surface.bounding_box()
    surface.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 200, steps=4)
    page.mouse.up()
    limits.settled()
    turned = surface.evaluate(camera)
    limits.tick("Those who had enough time", "Included")
    assert first != turned == surface.evaluate(camera)

    assert limits.type("Highest ability", 0).chart("ability-range")["data"]
    limits.type("Examinee id", "nobody")
    note = page.locator("#examinee-note")
    expect(note).to_contain_text("No examinee has the id “nobody”")
    expect(limits.box("Examinee id")).to_have_value("")
    limits.type("Examinee id", three_limits()["id"][4])
    assert limits.chart("examinee")["data"]
    assert limits.address["row"] == ["5"]


def test_contours_stand_in_without_webgl(limits):
    limits.page.add_init_script("""{
        const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
        };
    }""")
    limits.page.reload()
    traces = limits.settled().view("Who and when").chart("surface")["data"]
    assert traces and all(trace["type"] != "surface" for trace in traces)
    expect(limits.page.locator("#card-surface")).to_contain_text("cannot show it in 3-D")


def test_a_table_is_drawn_when_opened_and_sorts_by_value(limits):
    card = limits.page.locator("#card-curves")
    expect(card.get_by_role("grid")).to_have_count(0)
    card.get_by_text("Table and method").click()
    heading = card.get_by_role("columnheader", name="Position")
    for direction in ("ascending", "descending"):
        heading.click()
        expect(heading).to_have_attribute("aria-sort", direction)
    column = heading.get_attribute("col-id")
    expect(card.locator(f'[row-index="0"] [col-id="{column}"]')).to_have_text("40")


def test_a_slider_never_moves_the_other(limits):
    page = limits.view("Plan").page
    minutes, items = (page.get_by_role("slider", name=name) for name in ("Minutes", "Items"))
    for end, other in (("End", "Home"), ("Home", "End")):
        minutes.press(end)
        limits.settled()
        chosen = minutes.get_attribute("aria-valuenow")
        assert limits.address["plan_minutes"] == [chosen]
        items.press(other)
        limits.settled()
        expect(minutes).to_have_attribute("aria-valuenow", chosen)
        expect(page.locator("#card-plan")).to_contain_text(f"{chosen} minutes")
    assert "plan_minutes" not in limits.press("Reset").address
