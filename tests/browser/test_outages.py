"""What the page says when the server's side goes wrong, and how it recovers."""

import io
import re

from playwright.sync_api import expect

from speeddash.reading.files.limits import MAX_BYTES
from speeddash.storage.disk import locked
from speeddash.storage.store import Store
from tests.gated import PROGRAM, held
from tests.servers import Server, responses_csv

DRAGGED = """text => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "answers.csv"));
    return dragged;
}"""


def test_a_fit_survives_cancel_a_killed_worker_and_a_killed_server(visit, tmp_path):
    study = Store(tmp_path).create({"a.csv": io.BytesIO(responses_csv())})
    with Server(tmp_path, program=PROGRAM) as server, held(tmp_path, "estimates"):
        tab = visit(server.address).open(f"?study={study.id}&model=irt")
        page, status = tab.page, tab.page.locator("#fit-state")

        def press(name):
            status.get_by_role("button", name=name).click()

        tab.pick("Model", "Gated")
        expect(status).to_contain_text("At the gate")
        expect(page.locator("#view[inert] #card-curves")).to_be_visible()
        press("Cancel")
        expect(page.locator("#view")).to_have_text(re.compile("^No answer yet"))
        page.get_by_role("link", name="Items", exact=True).click()
        expect(page).to_have_title(re.compile("Items"))
        expect(status).to_contain_text("cancelled")

        press("Run again")
        expect(status).to_contain_text("At the gate")
        for worker in server.workers():
            worker.kill()
        expect(status).to_contain_text("stopped unexpectedly")
        assert not tab.faults

        press("Run again")
        expect(status).to_have_class(re.compile("queued|running"))
        server.stop()
        expect(page.locator("#connection-state")).to_contain_text("not answering")

    with Server(tmp_path, "--port", server.port, program=PROGRAM):
        expect(page.locator("#connection-state")).to_be_hidden()
        expect(tab.settled().page.locator("#view .js-plotly-plot").first).to_be_visible()
        page.close()
    tab.faults.clear()


def test_an_edit_made_while_the_server_is_away_is_saved_later_or_named(dashboard, tmp_path):
    def while_away(edit):
        page.route("**/*", lambda route: route.abort())
        edit()
        expect(page.locator("#connection-state")).to_contain_text("no change can be saved")
        page.unroute_all()
        expect(page.locator("#connection-state")).to_be_hidden()
        dashboard.settled().faults.clear()

    (tmp_path / "a.csv").write_bytes(responses_csv())
    page = dashboard.upload(tmp_path / "a.csv").page
    while_away(lambda: dashboard.pick("Role of group", "Not used"))
    expect(page.locator("#transfer-state")).to_contain_text("Your last change was not saved")
    expect(dashboard.field("Role of group")).not_to_contain_text("Not used")

    study = dashboard.view("Verdict").address["study"][0]
    while_away(lambda: dashboard.pick("Model", "Plain IRT"))
    expect(page.locator("#transfer-state")).to_be_hidden()
    assert dashboard.open(f"?study={study}").address["model"] == ["irt"]


def test_a_server_with_a_password_a_prefix_and_an_engine_to_compile(visit, tmp_path):
    env = {"SPEEDDASH_PASSWORD": "word", "SPEEDDASH_URL": "http://school.example/speed"}
    folder, file = Store(tmp_path / "data").folder, tmp_path / "answers.csv"
    with Server(folder, env=env, program=PROGRAM) as server:
        with locked(folder / "locks" / "engine"):
            tab = visit(f"{server.url}speed/")
            tab.page.goto(tab.url)
            tab.page.get_by_label("Password").fill("word")
            tab.page.get_by_role("button", name="Sign in").click()

            with file.open("wb") as huge:
                huge.truncate(MAX_BYTES + 1)
            with tab.page.expect_file_chooser() as chooser:
                tab.page.locator(".drop-zone").click()
            chooser.value.set_files(file)
            expect(tab.page.locator("#transfer-state")).to_contain_text("2 GB")

            dragged = tab.page.evaluate_handle(DRAGGED, responses_csv().decode())
            tab.page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": dragged})
            tab.page.get_by_role("button", name="See the verdict").click()
            expect(tab.page.locator("#fit-state")).to_contain_text("first start")
        expect(tab.settled().page.locator("#view .js-plotly-plot").first).to_be_visible()
        tab.page.get_by_role("link", name="Sign out").click()
        expect(tab.page.get_by_label("Password")).to_be_visible()
