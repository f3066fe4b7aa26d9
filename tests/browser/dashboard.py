"""The dashboard as a user works it, for the tests, the benchmark and the screenshots."""

import shutil
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
PATIENCE = 120_000
"""Milliseconds. A first fit may have to compile."""

DRAWN = """() => document.documentElement.dataset.screen
    && !("drawing" in document.documentElement.dataset)
    && [...document.querySelectorAll(".chart")].every((chart) => chart.querySelector(".main-svg"))
    && !document.querySelector(".dash-graph--pending")"""
FITTED = """() => document.querySelector("#fit-state.idle")
    && !document.querySelector(".view.waiting, #view[inert]")"""


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


class Dashboard:
    """One tab. `faults` gathers console errors and requests to any other host."""

    def __init__(self, browser, address, width=1280, height=720, **options):
        self.url, self.faults = address.partition("?")[0], []
        self.context = browser.new_context(viewport={"width": width, "height": height}, **options)
        self.context.set_default_timeout(20_000)
        if address != self.url:
            self.context.request.get(address)  # Its token becomes a cookie.
        expect.set_options(timeout=15_000)
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        self.context.on("request", self._watch)

    def _watch(self, request):
        asked = urlsplit(request.url)
        if (
            asked.scheme not in ("data", "blob", "file")
            and asked.netloc != urlsplit(self.url).netloc
        ):
            self.faults.append(f"outside request: {request.url}")

    @property
    def address(self):
        return parse_qs(urlsplit(self.page.url).query, keep_blank_values=True)

    def open(self, search=""):
        self.page.goto(self.url + search)
        return self.settled()

    def settled(self):
        """Wait until the fit is done, bands included, and every chart is drawn."""
        calm = f"() => ({DRAWN})() && ({FITTED})()"
        while True:
            self.until(calm)
            # A click takes a moment to reach Dash.
            self.page.wait_for_timeout(80)
            if self.page.evaluate(calm):
                return self

    def until(self, condition):
        """Poll a script. Playwright's own wait evaluates text, which the page's policy forbids."""
        script = f"""() => new Promise((done, fail) => {{
            const met = {condition}, end = performance.now() + {PATIENCE};
            const look = () => met() ? done() : performance.now() > end
                ? fail(new Error("still waiting: " + document.body.innerText))
                : setTimeout(look, 10);
            look();
        }})"""
        self.page.evaluate(script)

    def example(self, title):
        self.page.locator("button.example", has_text=title).click()
        self.page.wait_for_url("**study=*")
        return self.settled()

    def upload(self, *paths, zone=".drop-zone"):
        """From Start, this ends on the Data view."""
        with self.page.expect_file_chooser() as chooser:
            self.page.locator(zone).first.click()
        with self.page.expect_response(lambda r: "upload" in r.url and r.request.method == "POST"):
            chooser.value.set_files(paths)
        self.until('() => !document.querySelector("#transfer-state.running")')
        return self.settled()

    def view(self, title):
        self.page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
        return self.settled()

    def field(self, label):
        """The control of that name, with its label and its hint."""
        return self.page.get_by_role("group", name=label, exact=True).locator("visible=true").first

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        return self.settled()

    def confirm_order(self):
        """Say that everyone saw the same order, if the page is asking."""
        asking = self.page.get_by_role("button", name="Yes", exact=True).count()
        return self.press("Yes") if asking else self

    def tick(self, label, option):
        """One of the options that are all in sight."""
        self.field(label).get_by_text(option, exact=True).click()
        return self.settled()

    def pick(self, label, option):
        """From a list, without waiting for what follows."""
        self.field(label).get_by_role("button").first.click()
        self.field(label).get_by_role("dialog").get_by_text(option, exact=True).click()
        return self

    def choose(self, label, option):
        return self.pick(label, option).settled()

    def box(self, label):
        boxes = self.page.get_by_role("textbox", name=label, exact=True)
        return boxes.locator("visible=true").first

    def type(self, label, text):
        box = self.box(label)
        box.fill(str(text))
        box.press("Enter")
        return self.settled()

    def download(self, locator):
        with self.page.expect_download() as download:
            locator.click()
        return download.value

    def conditions(self):
        """The verdict in each row of the table of conditions."""
        rows = self.page.locator(".condition").all()
        return {r.locator(".name").inner_text(): r.locator(".badge").inner_text() for r in rows}

    def chart(self, key):
        """The traces and layout that plotly holds for a finding."""
        self.page.locator(f"#card-{key}").scroll_into_view_if_needed()
        chart = self.page.locator(f"#card-{key} .js-plotly-plot:has(.main-svg)")
        return chart.evaluate("({data, layout}) => ({data, layout})")
