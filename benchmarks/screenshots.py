"""Retake the pictures in docs/images, from the simulated examples.

python -m benchmarks.screenshots
"""

import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from speeddash.examples import EXAMPLES
from tests.browser.dashboard import Dashboard, find_browser
from tests.servers import Server

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def take(dashboard: Dashboard, name: str, height: int = 720) -> None:
    page = dashboard.page
    page.set_viewport_size({"width": 1280, "height": height})
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    dashboard.settled().page.screenshot(path=IMAGES / f"{name}.png")


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as p:
        dashboard = Dashboard(p.chromium.launch(executable_path=find_browser()), server.address)
        dashboard.open()
        take(dashboard, "start")
        take(dashboard.example(EXAMPLES["which-limit"].title), "verdict", 640)
        take(dashboard.view("Who and when"), "who", 820)
        take(dashboard.view("Data"), "data")
        search = dashboard.page.evaluate("location.search")
        take(dashboard.open(f"{search}&slide=3&arrange=1"), "slide")
        take(dashboard.open().example(EXAMPLES["with-times"].title).view("Time"), "time")
        take(dashboard.open().example(EXAMPLES["sections"].title), "sections", 640)
        take(dashboard.view("Plan"), "plan", 820)


if __name__ == "__main__":
    main()
