import time

import pytest

from speeddash.jobs import worker
from speeddash.jobs.config import Config
from speeddash.jobs.ledger import DIED, FULL, NO_WORKER, Job, Ledger

NOTE, ran = f"{__name__}:note", []


def note(set_progress, request):
    set_progress({"stage": 1})
    ran.append(request["key"])
    if request["key"] == "B":
        raise KeyError("Ada Examinee")


@pytest.fixture
def ledger(tmp_path):
    return Ledger(Config(data_dir=tmp_path, queue=3))


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)

    return wait


def join(ledger, names, large=False):
    for name in names:
        ledger.join(name, Job(NOTE, {"key": name, "large": large}))


def news(ledger, name):
    return ledger.ask(name)[0]


def test_the_queue_is_bounded_and_shows_each_place(ledger):
    join(ledger, "abcd")
    assert "number 3" in news(ledger, "c").text
    assert (news(ledger, "d").state, news(ledger, "d").text) == ("failed", FULL)
    with ledger.claim():
        assert "number 2" in news(ledger, "c").text
        join(ledger, "e")
        assert news(ledger, "e").state == "queued"


def test_large_jobs_take_turns_and_let_small_ones_past(ledger):
    join(ledger, "ABC", large=True)
    with ledger.claim() as first:
        join(ledger, "s")
        assert "number 1" in news(ledger, "s").text
        with ledger.claim() as second, ledger.claim() as third:
            assert (first.key, second.key, third) == ("A", "s", None)
    with ledger.claim() as fourth:
        assert fourth.key == "B"


def test_one_call_runs_every_job_through_its_function_though_no_page_asks(ledger, monkeypatch):
    monkeypatch.setattr(worker, "_ledger", ledger, raising=False)
    join(ledger, "ABC", large=True)
    worker.work([NOTE])
    assert ran == ["A", "B", "C"]
    assert [news(ledger, name).state for name in ran] == ["done", "failed", "done"]
    assert (news(ledger, "B").text, news(ledger, "C").stage) == (worker.FAULT, 1)


def test_a_lost_call_is_made_again_and_the_job_runs_once(ledger, wait):
    join(ledger, "a")
    assert [ledger.ask("a")[1], ledger.ask("a")[1]] == [True, False]
    wait(6)
    assert ledger.ask("a")[1]
    with ledger.claim() as first, ledger.claim() as second:
        assert (first.key, second) == ("a", None)


def test_a_job_that_no_worker_takes_fails_unless_they_are_busy(ledger, wait):
    join(ledger, "ab")
    with ledger.claim():
        wait(60)
        assert news(ledger, "b").state == "queued"
    wait(31)
    assert news(ledger, "b").text == NO_WORKER


def test_a_closed_page_gives_up_its_place(ledger, wait):
    join(ledger, "a")
    with ledger.claim():
        join(ledger, ["closed", "open"])
        wait(80)
        assert "number 2" in news(ledger, "open").text
        wait(20)
        assert "number 1" in news(ledger, "open").text


def test_a_damaged_ledger_ends_the_wait(ledger, tmp_path):
    join(ledger, "a")
    (tmp_path / "jobs" / "ledger.json").write_bytes(b"\xff[{")
    assert news(ledger, "a").text == DIED
    join(ledger, "b")
    with ledger.claim() as job:
        assert job.key == "b"
