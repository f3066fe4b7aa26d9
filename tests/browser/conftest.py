"""A real server and a real browser. A console error or an outside request fails any test."""

import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.dashboard import Dashboard, find_browser
from tests.browser.studies import three_limits
from tests.servers import Server


@pytest.fixture(scope="session")
def browser():
    path = find_browser()
    if path is None:
        give_up = pytest.fail if os.environ.get("SPEEDDASH_REQUIRE_BROWSER") else pytest.skip
        give_up("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("studies")) as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a tab for a server's address. A test that expects a fault clears `faults`."""
    tabs = []

    def tab(url, **options):
        tabs.append(Dashboard(browser, url, **options))
        return tabs[-1]

    yield tab
    faults = [fault for one in tabs for fault in one.faults]
    for one in tabs:
        one.context.close()
    assert not faults


@pytest.fixture
def dashboard(visit, server):
    """The Start page of the shared server."""
    return visit(server.address).open()


@pytest.fixture
def reviewing(dashboard, tmp_path):
    """Uploads a table as a study of its own, and gives its Verdict view."""

    def verdict(table, name="spring"):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
        return dashboard.upload(tmp_path / f"{name}.csv").press("See the verdict")

    return verdict


@pytest.fixture(scope="session")
def limits_study(browser, server, tmp_path_factory):
    """The id of a study of three limits, uploaded and fitted once."""
    path = tmp_path_factory.mktemp("limits") / "limits.csv"
    three_limits().to_csv(path, index=False)
    dashboard = Dashboard(browser, server.address).open().upload(path)
    (study,) = dashboard.press("See the verdict").confirm_order().address["study"]
    dashboard.context.close()
    return study


@pytest.fixture
def limits(visit, server, limits_study):
    """Its Verdict view, whatever settings another test has saved."""
    return visit(server.address).open(f"?study={limits_study}&usual=settings")
