import time

import pytest

from speeddash.errors import InputError
from speeddash.jobs.config import Config
from speeddash.jobs.ledger import NO_WORKER, Job, Ledger
from speeddash.storage.disk import locked


@pytest.fixture
def ledger(tmp_path):
    return Ledger(Config(data_dir=tmp_path, queue=3))


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        later = time.time() + seconds
        monkeypatch.setattr(time, "time", lambda: later)

    return wait


def join(ledger, name, large=False):
    job = Job(name, "{}", large)
    ledger.join(name, "study", job)
    return job.id


def sent(ledger, name):
    return ledger.ask(name, send=True)[1]


def test_the_queue_is_bounded_and_shows_each_place(ledger):
    first, *_ = [join(ledger, name) for name in "abc"]
    assert "number 3" in ledger.ask("c", send=False)[0].text
    with pytest.raises(InputError, match="queue is full"):
        join(ledger, "d")
    with ledger.claim(first):
        assert "number 2" in ledger.ask("c", send=False)[0].text
        join(ledger, "d")


def test_large_fits_take_turns_and_let_small_ones_past(ledger):
    first, *_ = [join(ledger, name, large=True) for name in "ABC"]
    assert [sent(ledger, name) for name in "ABC"] == [True, False, False]
    with ledger.claim(first):
        join(ledger, "small")
        assert "number 1" in ledger.ask("small", send=False)[0].text
        assert sent(ledger, "small")
        assert not sent(ledger, "B")
    assert [sent(ledger, name) for name in "BC"] == [True, False]


def test_a_lost_job_is_sent_again_and_runs_once(ledger, wait):
    id = join(ledger, "a")
    assert [sent(ledger, "a"), sent(ledger, "a")] == [True, False]
    wait(6)
    assert sent(ledger, "a")
    with ledger.claim(id) as first, ledger.claim(id) as second:
        assert (first.id, second) == (id, None)


def test_a_job_that_no_worker_takes_fails_unless_one_is_warming_up(ledger, wait):
    join(ledger, "a")
    with locked(ledger.warming):
        wait(60)
        assert ledger.ask("a", send=True)[0].state == "queued"
    wait(31)
    assert ledger.ask("a", send=True)[0].text == NO_WORKER


def test_a_closed_page_gives_up_its_place(ledger, wait):
    join(ledger, "closed", large=True)
    join(ledger, "open", large=True)
    wait(80)
    assert not sent(ledger, "open")
    wait(20)
    assert sent(ledger, "open")


def test_a_damaged_ledger_ends_the_wait(ledger, tmp_path):
    join(ledger, "a")
    (tmp_path / "jobs" / "ledger.json").write_bytes(b"\xff[{")
    with pytest.raises(InputError, match="Run it again"):
        ledger.ask("a", send=True)
    join(ledger, "a")
    assert sent(ledger, "a")
