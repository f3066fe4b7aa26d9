"""Every view draws for every model, before and after the bands, without a browser."""

import functools

import pytest
from plotly.io.json import to_json_plotly

from speeddash.methods.registry import METHODS
from speeddash.review.analysis import assemble, estimate, quantify
from speeddash.storage.store import Store
from speeddash.web.frame import drawing
from speeddash.web.frame.header import TITLES
from speeddash.web.state import fits
from tests.browser.studies import write_study


@pytest.fixture
def draw(tmp_path, monkeypatch):
    """Draws an address. Fits are made on the spot, as far as `bands` says."""
    store, shares = Store(tmp_path / "store"), {"9 min": 0.8, "12 min": 0.6}
    with write_study(tmp_path / "a.csv", shares, 80, 16, blank=0.8).open("rb") as file:
        study = store.create({"a.csv": file})
    data = store.responses(study.id)
    monkeypatch.setattr(fits, "set_props", lambda *_: None)

    @functools.cache
    def review(_id, settings, bands):
        estimates = estimate(data, settings)
        uncertainty = quantify(data, settings, estimates) if bands else None
        return assemble(data, settings, estimates, uncertainty)

    def screen(query, bands=True):
        monkeypatch.setattr(store, "review", functools.partial(review, bands=bands))
        return drawing.screen_for(store, f"?study={study.id}&{query}", dark=False, webgl=True)

    return screen


@pytest.mark.parametrize("bands", [False, True])
@pytest.mark.parametrize("model", METHODS)
def test_every_view_draws(draw, model, bands):
    choices = f"model={model}&cut=8&row=3&ability_high=0"
    for view in TITLES:
        assert draw(f"{choices}&view={view}", bands).kind in ("data", "review"), view
    last = draw(f"{choices}&slide=99", bands)
    assert f"{last.slides} \\u002f {last.slides}" in to_json_plotly(last.view)


def test_presenting_starts_from_the_data_view_too(draw):
    assert draw("model=irt&view=data&slide=1").kind == "slides"


def test_no_slide_holds_an_id(draw):
    assert "cand-00002" in to_json_plotly(draw("model=hybrid&view=who&row=3").view)
    for number in range(draw("model=hybrid&row=3&slide=1").slides):
        assert "cand-" not in to_json_plotly(draw(f"model=hybrid&row=3&slide={number + 1}").view)


@pytest.mark.parametrize(
    "query", ["options=four", "minutes=-3&model=time-limit", "minutes_column=gone&model=time-limit"]
)
def test_a_wrong_setting_leaves_the_bar_to_mend_it(draw, query):
    screen = draw(f"{query}&model=hybrid")
    assert screen.kind == "stopped"
    assert "More settings" in to_json_plotly(screen.bar)
    assert "went wrong" not in to_json_plotly(screen.view)


def test_a_fault_in_one_view_keeps_the_tabs_and_shows_no_detail(draw, monkeypatch):
    monkeypatch.setitem(drawing.RENDER, "items", lambda page: {}["cand-00001"])
    screen = draw("model=irt&view=items")
    assert screen.header and screen.bar
    assert "went wrong" in to_json_plotly(screen.view)
    assert "cand-" not in to_json_plotly(screen.view)
