"""Uploads and downloads, as the page's scripts ask for them."""

import io
from dataclasses import replace

import pytest

from speeddash.reading.files.limits import MAX_BYTES
from speeddash.report.downloads import DOWNLOADS
from speeddash.web.frame.header import FILES
from speeddash.web.state.page import open_page
from tests.servers import owner, responses_csv


@pytest.fixture
def client(app):
    return owner(app())


@pytest.fixture
def store(client):
    return client.application.extensions["store"]


def upload(client, *files, study=""):
    parts = [(io.BytesIO(content), name) for name, content in files]
    return client.post(f"/upload?study={study}", data={"files": parts}).json


def test_uploads_are_saved_added_to_exported_and_imported(client, store):
    both = ("25 min.csv", responses_csv()), ("40 min.csv", responses_csv(seed=1))
    id = upload(client, *both)["study"]
    assert upload(client, ("key.txt", b"ABCD"), study=id) == {"study": id}
    store.rename(id, 'Früh\n"jahr"/1')
    export = client.get(f"/export/{id}")
    assert "Fr%C3%BCh%20_jahr__1.speeddash" in export.headers["Content-Disposition"]
    copy = store.study(upload(client, ("sent.speeddash", export.data))["study"])
    assert copy.files == ("25 min.csv", "40 min.csv", "key.txt")

    assert "same name" in upload(client, ("a.csv", b"1"), ("a.csv", b"2"))["error"]
    assert "No file" in upload(client)["error"]
    assert "not a whole" in upload(client, ("a.speeddash", b"1"))["error"]
    assert "2 GB" in client.get(f"/upload?bytes={MAX_BYTES + 1}").json["error"]
    assert client.get(f"/upload?bytes={MAX_BYTES}").json == {}
    assert len(store.studies()) == 2


def test_the_study_file_holds_what_its_sender_sees_and_saves_nothing(client, store):
    def imported(query):
        file = client.get(f"/export/{id}{query}").data
        return open_page(store, f"?study={upload(client, ('a.speeddash', file))['study']}")

    id = upload(client, ("a.csv", responses_csv()))["study"]
    store.save_settings(id, "?early=1")
    seen = "?model=irt&by=group&early=25&last=55&hide=late&slides=plan&recommendation=Wait&row=3"
    mine, theirs = open_page(store, f"{seen}&study={id}"), imported(seen)
    assert (theirs.settings, theirs.deck) == (mine.settings, mine.deck)
    assert theirs.display == replace(mine.display, examinee=None) != imported("").display
    assert imported("").display.tolerance.early == 0.01
    assert imported("?usual=settings").study.query == "?"
    assert store.study(id).query == "?early=1"


def test_a_download_of_a_reading_that_has_changed_is_refused(client, store):
    id = upload(client, ("a.csv", responses_csv()))["study"]
    page = open_page(store, f"?study={id}&model=irt")
    assert list(FILES) == list(DOWNLOADS)
    links = [page.download(name) for name in (*FILES, "curves.csv")]
    assert "no longer stored" in client.get(links[-1]).json["error"]

    store.revise(id, lambda old: replace(old, exclude_groups={"group": ("late",)}), 0)
    for link in (*links, f"/export/{id}{page.exactly}"):
        assert "would not have matched your page" in client.get(link).json["error"]
