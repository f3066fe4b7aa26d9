"""Settings, saved studies, and the states between a click and an answer."""

from playwright.sync_api import expect

from tests.browser.studies import write_study


def test_a_study_is_renamed_exported_deleted_and_imported(dashboard, tmp_path):
    page = dashboard.page
    dashboard.upload(write_study(tmp_path / "autumn.csv", {"all": 0.2}, size=50, items=10))
    gone = page.evaluate("location.search")
    page.get_by_role("link", name="speeddash").click()

    row = page.locator(".studies li", has_text="autumn")
    expect(row).to_contain_text("50 examinees")
    row.get_by_text("Rename").click()
    dashboard.type("New name", "autumn <i>pilot</i>")
    expect(row.locator("strong")).to_have_text("autumn <i>pilot</i>")
    exported = dashboard.download(row.get_by_role("link", name="Export"))
    exported.save_as(tmp_path / exported.suggested_filename)

    row.get_by_text("Delete", exact=True).click()
    row.get_by_role("button", name="Delete for good").click()
    expect(row).to_have_count(0)
    expect(dashboard.open(gone).page.get_by_role("alert")).to_contain_text("cannot be opened")

    dashboard.open().upload(tmp_path / exported.suggested_filename, zone="text=Import a study")
    expect(page.locator("#header h1")).to_have_text("autumn <i>pilot</i>")


def test_the_template_reads_as_it_is(dashboard, tmp_path):
    template = dashboard.download(dashboard.page.get_by_role("link", name="Download a template"))
    template.save_as(tmp_path / "template.csv")
    dashboard.upload(tmp_path / "template.csv")
    expect(dashboard.page.get_by_role("button", name="See the verdict")).to_be_visible()


def test_a_model_that_cannot_answer_offers_the_other(dashboard):
    page = dashboard.example("A hard ending").choose("Model", "time-limit").page
    expect(page.get_by_role("alert")).to_contain_text("reached the last item")
    dashboard.press("Use the HYBRID model")
    expect(page.locator(".condition").first).to_be_visible()


def test_the_time_limit_model_asks_for_minutes_and_is_preselected_with_them(dashboard, tmp_path):
    page = dashboard.page
    dashboard.upload(write_study(tmp_path / "stops.csv", {"x": 0.9}, items=20, blank=1))
    dashboard.press("See the verdict").choose("Model", "time-limit")
    expect(page.get_by_role("alert")).to_contain_text("needs the time limit")
    dashboard.type("Minutes allowed", 12).view("Technical")
    expect(page.locator("#card-convergence")).to_contain_text("converged")

    timed = write_study(tmp_path / "timed.csv", {"9 min": 0.9, "12 min": 0.8}, items=20, blank=1)
    dashboard.open().upload(timed).press("See the verdict")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("time-limit")
    page.get_by_text("More settings").click()
    expect(page.get_by_label("Minutes for 12 min")).to_have_value("12")


def test_passages_are_proposed_and_a_wrong_setting_is_kept_to_be_mended(dashboard, tmp_path):
    page, names = dashboard.page, [f"P{p}_{i}" for p in (1, 2, 3) for i in range(1, 6)]
    dashboard.upload(write_study(tmp_path / "texts.csv", {"x": 0.2}, 150, 15, names))
    dashboard.press("See the verdict")
    page.get_by_text("More settings").click()
    dashboard.type("Passages", "1-8, 7-15")
    expect(page.get_by_role("alert")).to_contain_text("“7-15” does not mark a passage")
    expect(page.get_by_label("Passages")).to_have_value("1-8, 7-15")
    dashboard.press("Mark 1-5, 6-10, 11-15, as the item names suggest").view("Items")
    expect(page.locator("#card-passages")).to_be_visible()


def test_charts_dim_while_a_fit_runs_and_it_can_be_cancelled(dashboard):
    page, held = dashboard.example("Three in ten").page, []
    # The fit is too quick to catch, so its news is kept from the page.
    page.route("**cacheKey=**", lambda route: held.append(route))
    page.get_by_role("combobox", name="Model").select_option("hybrid-1995")
    expect(page.locator("#view[inert] #card-curves .js-plotly-plot")).to_be_visible()
    expect(page.get_by_role("progressbar", name="Progress").first).to_be_visible()

    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#fit-text")).to_have_text("The fit was cancelled.")
    for route in held:
        route.continue_()
    page.unroute("**cacheKey=**")
    dashboard.press("Run again").view("Technical")
    expect(page.locator("#card-convergence")).to_contain_text("1995")


def test_a_server_that_does_not_answer_is_reported(dashboard):
    page = dashboard.example("Three in ten").page
    page.route("**/_dash-update-component*", lambda route: route.abort())
    page.get_by_role("link", name="Technical").click()
    expect(page.locator("#fit-state")).to_contain_text("The server is not answering")
    page.unroute_all()
    dashboard.faults.clear()
    expect(dashboard.press("Run again").page.locator("#fit-state")).to_be_hidden()
    expect(page.get_by_role("heading", name="Can I trust it?")).to_be_visible()


def test_who_and_when_has_its_controls(dashboard):
    page = dashboard.example("Three in ten").view("Who and when").page
    surface = page.locator("#card-surface .js-plotly-plot")
    camera = "(chart) => chart.layout.scene.camera.eye"
    first, box = surface.evaluate(camera), surface.bounding_box()
    page.mouse.move(box["x"] + 400, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(box["x"] + 500, box["y"] + 220, steps=4)
    page.mouse.up()
    dashboard.settled()
    turned = surface.evaluate(camera)
    dashboard.press("Included")
    assert first != turned == surface.evaluate(camera)

    assert dashboard.type("Highest ability", 0).chart("ability-range")["data"]
    dashboard.type("Examinee id", "nobody")
    note = page.locator("#examinee-note")
    expect(note).to_contain_text("No examinee has the id “nobody”")
    first_id = note.inner_text().rsplit("“", 1)[1].removesuffix("”.")
    dashboard.type("Examinee id", first_id)
    expect(page.locator("#card-examinee .js-plotly-plot")).to_be_visible()
    assert dashboard.address["row"] == ["1"]


def test_contours_stand_in_without_webgl(visit, server):
    dashboard = visit(server.address)
    dashboard.page.add_init_script("""{
        const real = HTMLCanvasElement.prototype.getContext;
        HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
            return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
        };
    }""")
    traces = dashboard.open().example("Three in ten").view("Who and when").chart("surface")["data"]
    assert traces and all(trace["type"] != "surface" for trace in traces)
    expect(dashboard.page.locator("#card-surface")).to_contain_text("cannot draw in 3-D")


def test_a_table_opens_and_sorts_by_number(dashboard):
    card = dashboard.example("Three in ten").page.locator("#card-curves")
    expect(card.locator("table")).to_have_count(0)
    card.get_by_text("Table and method").click()
    heading = card.get_by_role("columnheader", name="Position")
    column = heading.evaluate("(cell) => cell.cellIndex") + 1
    heading.get_by_role("button").dblclick()
    expect(heading).to_have_attribute("aria-sort", "descending")
    expect(card.locator(f"td:nth-child({column})")).to_have_text([str(p) for p in range(30, 0, -1)])
