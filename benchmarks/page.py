"""How long the page keeps a person waiting, timed inside a real browser.

    python -m benchmarks.page [--examinees 100000] [--repeats 5]

A wait runs from the click until the answer is on the page, or until its first chart is drawn.
Without a graphics card, the 3-D surface is drawn in software. The kernels are compiled first; each
repeat then starts a new server on an empty data folder. It prints a Markdown table.
"""

import argparse
import json
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from speeddash.examples import EXAMPLES, Example
from speeddash.findings.views import VIEWS
from speeddash.review.analysis import warm_up
from tests.browser.dashboard import FITTED, Dashboard, find_browser
from tests.browser.studies import write_study
from tests.servers import Server

READING = 4000
"""Milliseconds spent on a first screen before clicking on."""
EXAMPLE, TIMED_EXAMPLE = EXAMPLES["three-limits"], EXAMPLES["with-times"]

ANSWERED = '!("drawing" in document.documentElement.dataset)'
CHARTED = f"""{ANSWERED} && document.querySelector(".view.review")
    && [...document.querySelectorAll(".view .chart")].slice(0, 1).every((chart) =>
        chart.querySelector(".main-svg") && !chart.querySelector(".dash-graph--pending"))"""
CURVES = """document.querySelector("#card-curves .main-svg")"""
VERDICT = """document.querySelector(".condition:is(.good, .bad, .unsure)")"""

Waits = dict[str, list[list[float]]]
"""By what was done, each repeat's seconds until the answer and until its first chart."""


def timed(dashboard: Dashboard, action: str, *conditions: str) -> list[float]:
    """Seconds from the action until each condition holds, in turn."""
    return dashboard.page.evaluate(
        f"""async () => {{
            const start = performance.now(), seconds = [];
            {action};
            for (const met of [{", ".join(f"() => {condition}" for condition in conditions)}]) {{
                do await new Promise((resume) => setTimeout(resume, 10)); while (!met());
                seconds.push((performance.now() - start) / 1000);
            }}
            return seconds;
        }}"""
    )


def open_example(dashboard: Dashboard, example: Example, *conditions: str) -> list[float]:
    cards = 'document.querySelectorAll("button.example")'
    card = f"[...{cards}].find((card) => card.innerText.includes({json.dumps(example.title)}))"
    return timed(dashboard, f"{card}.click()", *conditions)


def changes(dashboard: Dashboard, study: str, waits: Waits) -> None:
    """A first visit to each view that the study has, and the controls that a meeting uses."""
    tabs = dashboard.page.get_by_role("navigation").get_by_role("link").all_inner_texts()
    views = [(view.title, {"view": key}) for key, view in VIEWS.items() if view.title in tabs]
    steps = [*views[1:], views[0], ("another tolerance", {"last": 33})]
    steps += [(None, {"view": "scores"}), ("a cut score", {"cut": 30})]
    steps += [(None, {"view": "plan"}), ("the minutes' slider", {"plan_minutes": 57})]
    dashboard.page.wait_for_timeout(READING)
    for name, change in steps:
        seconds = timed(dashboard, f"speeddash.go({json.dumps(change)})", ANSWERED, CHARTED)
        dashboard.settled()
        if name:
            waits[f"{study}: {name}"].append(seconds)


def visit(browser: Browser, folder: Path, large: Path, waits: Waits) -> None:
    with Server(folder) as server:
        dashboard = Dashboard(browser, server.address, 1920, 1080).open()
        page, judged = dashboard.page, f"({FITTED})() && {CHARTED}"

        def start() -> Dashboard:
            page.get_by_role("link", name="speeddash").click()
            return dashboard.settled()

        for study, example in (("3 x 3 example", EXAMPLE), ("Timed example", TIMED_EXAMPLE)):
            page.wait_for_timeout(READING)
            curves, verdict = open_example(dashboard, example, CURVES, VERDICT)
            waits[f"{study}: click to verdict"].append([verdict, curves])
            dashboard.until(f"() => {judged}")
            changes(dashboard, study, waits)
            start()

        dashboard.upload(large).press("See the verdict").confirm_order()
        changes(dashboard, large.stem, waits)
        dashboard.context.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--examinees", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    warm_up()
    waits: Waits = defaultdict(list)
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, browser = Path(name), playwright.chromium.launch(executable_path=find_browser())
        shares = {"50 min": 0.35, "55 min": 0.2, "60 min": 0.08}
        path = folder / f"{args.examinees:,} x 60.csv"
        write_study(path, shares, args.examinees // 3, 60, blank=0.2)
        for repeat in range(args.repeats):
            visit(browser, folder / str(repeat), path, waits)

    print(f"| Median seconds of {args.repeats} | Answer | First chart |\n|---|---|---|")
    for what, repeats in waits.items():
        answer, chart = map(statistics.median, zip(*repeats, strict=True))
        print(f"| {what} | {answer:.2f} | {chart:.2f} |")


if __name__ == "__main__":
    main()
