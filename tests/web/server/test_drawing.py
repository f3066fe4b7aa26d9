"""The frame outlasts whatever goes wrong in a view."""

import gc
import io
import weakref

import pytest
from plotly.io.json import to_json_plotly

from speeddash.findings.views import VIEWS
from speeddash.review.analysis import diagnose, estimate, quantify
from speeddash.web.frame.drawing import screen_for
from speeddash.web.state.page import open_page
from speeddash.web.views import answer
from tests.servers import eventually


def test_a_fault_in_one_view_keeps_the_tabs_and_shows_no_detail(store, small, monkeypatch):
    monkeypatch.setattr(answer, "refusal", lambda page: {}["cand-00001"])
    screen = screen_for(store, f"?study={small}&view=items")
    assert screen.header and screen.bar
    assert "went wrong" in to_json_plotly(screen.view)
    assert "cand-" not in to_json_plotly(screen.view)


@pytest.mark.parametrize("query", ["model=hybrid&options=four", "model=time-limit&minutes=-3"])
def test_a_wrong_setting_leaves_the_bar_to_mend_it_and_starts_no_job(store, small, query):
    screen = screen_for(store, f"?study={small}&{query}")
    assert (screen.kind, screen.wants) == ("stopped", None)
    assert "More settings" in to_json_plotly(screen.bar)
    assert "went wrong" not in to_json_plotly(screen.view)


def test_a_study_that_cannot_be_read_opens_on_its_data(store):
    study = store.create({"empty.csv": io.BytesIO(b"")})
    assert screen_for(store, f"?study={study.id}&slide=2").kind == "data"
    store.paths(study)[0].unlink()
    assert screen_for(type(store)(store.folder), f"?study={study.id}").kind == "data"


def test_nothing_that_a_view_remembers_outlives_its_study(store, small):
    page = open_page(store, query := f"?study={small}&model=irt&by=group")
    data, settings = page.data, page.settings
    estimates = estimate(data, settings)
    results = estimates, quantify(data, settings, estimates), diagnose(data, settings, estimates)
    store.keep_fit(page.study, store.fit_key(page.study, settings), results)
    for view in (*VIEWS, "data", "verdict&slide=3"):
        assert screen_for(store, f"{query}&view={view}").kind in ("review", "data", "slides")

    answers = weakref.ref(data.status)
    del page, data
    store.delete(small)
    eventually(lambda: gc.collect() >= 0 and answers() is None, 20)
