"""What the page says when the server's side goes wrong, and how it recovers."""

import io
import re
from contextlib import ExitStack

from playwright.sync_api import expect

from speeddash.jobs.config import Config
from speeddash.jobs.ledger import Ledger
from speeddash.storage.disk import locked
from speeddash.storage.store import Store
from tests.servers import Server, responses_csv

DRAGGED = """text => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], "answers.csv"));
    return dragged;
}"""


def test_a_fit_survives_cancel_a_killed_worker_and_a_killed_server(visit, tmp_path):
    store = Store(tmp_path)
    study = store.create({"a.csv": io.BytesIO(responses_csv())})
    with Server(tmp_path) as server:
        tab = visit(server.address)
        status, page = tab.page.locator("#fit-state"), tab.page

        def run_again():
            page.get_by_role("button", name="Run again").click()

        # New workers wait their turn to load the engine, and jobs wait for them.
        warming, stalled = Ledger(Config(data_dir=tmp_path)).warming, ExitStack()
        with locked(warming):
            page.goto(f"{server.url}?study={study.id}&model=irt")
            expect(status).to_contain_text("number 1 in the queue")
            page.get_by_role("button", name="Cancel").click()
            expect(status).to_contain_text("cancelled")
            page.get_by_role("link", name="Items", exact=True).click()
            expect(page).to_have_title(re.compile("Items"))
            expect(status).to_contain_text("cancelled")
            run_again()
            expect(status).to_contain_text("number 1 in the queue")
            # This holds the job in a worker's hands.
            stalled.enter_context(locked(tmp_path / "locks" / "cache"))
        expect(status).to_have_class(re.compile("running"), timeout=120_000)
        for worker in server.workers():
            worker.kill()
        stalled.close()
        expect(status).to_contain_text("stopped unexpectedly")
        assert not tab.faults

        with locked(warming):
            run_again()
            expect(status).to_contain_text("in the queue")
            server.process.kill()
            expect(status).to_contain_text("not answering")

    with Server(tmp_path, "--port", server.port):
        run_again()
        tab.settled()
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
    tab.faults.clear()


def test_a_server_with_a_password_a_prefix_and_an_engine_to_compile(visit, tmp_path):
    env = {"SPEEDDASH_PASSWORD": "word", "SPEEDDASH_URL": "http://school.example/speed"}
    folder, file = tmp_path / "data", tmp_path / "answers.csv"
    with Server(folder, "--host", "0.0.0.0", env=env) as server:
        tab = visit(f"{server.url}speed/")
        with locked(Ledger(Config(data_dir=folder)).compiling):
            tab.page.goto(tab.url)
            tab.page.get_by_label("Password").fill("word")
            tab.page.get_by_role("button", name="Sign in").click()
            expect(tab.page.locator("#engine")).to_contain_text("first start")

        with file.open("wb") as huge:
            huge.truncate(500_000_001)
        with tab.page.expect_file_chooser() as chooser:
            tab.page.locator(".drop-zone").click()
        chooser.value.set_files(file)
        expect(tab.page.locator("#upload-state")).to_contain_text("500 MB")

        dragged = tab.page.evaluate_handle(DRAGGED, responses_csv().decode())
        tab.page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": dragged})
        tab.page.wait_for_url("**study=*")
        tab.settled().view("Verdict")
        expect(tab.page.locator(".js-plotly-plot").first).to_be_visible()
        expect(tab.page.locator("#engine")).to_be_hidden()
        tab.page.get_by_role("link", name="Sign out").click()
        expect(tab.page.get_by_label("Password")).to_be_visible()
