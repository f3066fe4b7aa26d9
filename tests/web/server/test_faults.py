"""Faults, on real processes. These also hold Dash to the manager interface that we implement."""

import os
import shutil
import signal
import socket
import sys
from contextlib import contextmanager, suppress

import psutil
import pytest

from speeddash.settings import Settings
from speeddash.storage.disk import locked
from speeddash.storage.store import Store
from tests.servers import Command, Server, Visitor, eventually, responses_csv

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")


@pytest.fixture(scope="module")
def server(store):
    with Server(store.folder) as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture
def visitor(server):
    return Visitor(server.address)


def all_ended(processes):
    def ended(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return eventually(lambda: all(map(ended, processes)), 20)


def running(status):
    return status["state"] == "running"


def mid_fit(status):
    return running(status) and status["stage"] == 1


def idle(store):
    """No worker holds a job."""
    return all(lock.stem == "ledger" for lock in (store.folder / "jobs").glob("*.lock"))


def stalled(store):
    """Workers stop at their first look into the cache."""
    return locked(store.folder / "locks" / "cache")


def test_estimates_come_first_and_a_cancelled_fit_runs_again(visitor, store, slow):
    fit = visitor.fit(slow)
    fit.until(mid_fit)
    fit.cancel()
    # The worker lets go of the job without storing intervals.
    eventually(lambda: idle(store))
    assert not store.review(slow, Settings()).has_intervals

    assert visitor.fit(slow).end()["state"] == "done"
    assert store.review(slow, Settings()).has_intervals


def test_two_people_share_one_fit_and_one_cannot_cancel_it_for_both(server, store, small):
    before = server.output.count("started")
    with stalled(store):
        fits = [Visitor(server.address).fit(small, model="irt") for _ in range(3)]
        for fit in fits:
            fit.until(running)
        fits[0].cancel()
    assert [fit.end()["state"] for fit in fits[1:]] == ["done", "done"]
    assert server.output.count("started") == before + 1


def test_a_refusal_reaches_the_page_and_is_not_cached(visitor, store, small):
    status = visitor.fit(small, by=["site"]).end()
    assert status["state"] == "failed"
    assert "no column 'site'" in status["text"]
    assert store.review(small, Settings(by=("site",))) is None
    assert "not here" in visitor.fit("0" * 32).end()["text"]


def test_a_study_deleted_during_its_fit_leaves_nothing(visitor, store, slow):
    key = store.fit_key(store.study(slow), Settings())
    fit = visitor.fit(slow)
    fit.until(mid_fit)
    store.delete(slow)
    assert "deleted" in fit.end()["text"]
    eventually(lambda: idle(store))
    assert store.fits.get(key, 1) is store.fits.get(key, 2) is None


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda cache: (cache / "cache.db").write_bytes(b"rubbish" * 999)]
)
def test_a_lost_cache_is_named_and_computed_again(visitor, store, slow, damage):
    first = visitor.fit(slow)
    assert "cache" not in first.until(mid_fit)["text"]
    first.cancel()
    eventually(lambda: idle(store))
    damage(store.folder / "cache")
    second = visitor.fit(slow)
    assert "cache no longer had" in second.until(mid_fit)["text"]
    second.cancel()
    assert store.review(slow, Settings()) is not None


@contextmanager
def disk_full(processes, room):
    """No file of theirs can grow past `room` bytes."""
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (room, psutil.RLIM_INFINITY))
    try:
        yield
    finally:
        for process in processes:
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
@pytest.mark.parametrize("room", [0, 2000])
def test_a_full_disk_is_named_and_loses_nothing(server, visitor, store, small, room):
    assert visitor.fit(small, model="irt", by=["group"]).end()["state"] == "done"
    assert not visitor.sees_results(study=small, model="hybrid")
    before = [study.id for study in store.studies()]
    with disk_full([psutil.Process(server.process.pid), *server.workers()], room):
        assert "write to its disk" in visitor.upload({"a.csv": responses_csv()})["error"]
        assert "write to its disk" in visitor.fit(small, model="irt").end()["text"]
        assert visitor.sees_results(study=small, model="irt", by="group")
    assert [study.id for study in store.studies()] == before
    assert store.review(small, Settings("irt", by=("group",))).has_intervals
    assert visitor.fit(small, model="irt").end()["state"] == "done"


def test_workers_killed_in_mid_fit_are_reported_and_replaced(server, visitor, small, slow):
    fit = visitor.fit(slow)
    fit.until(mid_fit)
    for worker in server.workers():
        worker.kill()
    assert "stopped unexpectedly" in fit.end()["text"]
    assert visitor.fit(small, model="irt").end()["state"] == "done"


def test_a_busy_port_gets_a_plain_message(server, store):
    with Command("serve", "--port", server.port, "--data-dir", store.folder) as second:
        assert second.process.wait(60) == 2
        assert second.output.startswith(f"Port {server.port} is in use")


DIES_IN_MID_SAVE = """
import os, sys
from speeddash.cli import main
fsync = os.fsync
os.fsync = lambda file: os._exit(9) if os.path.exists(os.environ["TRIGGER"]) else fsync(file)
main()
"""


def test_a_server_killed_in_mid_upload_and_mid_save_loses_nothing(tmp_path):
    folder, trigger = tmp_path / "data", tmp_path / "trigger"
    with Server(folder, program=("-c", DIES_IN_MID_SAVE), env={"TRIGGER": str(trigger)}) as server:
        visitor = Visitor(server.address)
        study = visitor.upload({"a.csv": responses_csv()})["study"]
        assert visitor.fit(study, model="irt").end()["state"] == "done"
        children = server.children()
        with socket.create_connection(("127.0.0.1", server.port)) as half_sent:
            half_sent.sendall(b"POST /upload HTTP/1.1\r\nContent-Length: 9999\r\n\r\nid,Q1")
            trigger.touch()
            with pytest.raises(OSError, match="Connection"):
                visitor.upload({"b.csv": responses_csv(seed=1)})
        assert all_ended(children)

    assert any((folder / "staging").iterdir())
    store = Store(folder)
    assert not any((folder / "staging").iterdir())
    assert [each.id for each in store.studies()] == [study]
    assert store.review(study, Settings("irt")).has_intervals

    rename = f"Store(Path(sys.argv[1])).rename('{study}', 'New')"
    imports = "from pathlib import Path; from speeddash.storage.store import Store"
    script = DIES_IN_MID_SAVE.replace("main()", f"{imports}; {rename}")
    with Command(folder, program=("-c", script), env={"TRIGGER": str(trigger)}) as saving:
        assert saving.process.wait(60) == 9
    assert store.study(study).name == "a"
    assert store.rename(study, "New").name == "New"


@posix
def test_the_time_limit_ends_a_fit_and_ctrl_c_leaves_no_process(tmp_path):
    with Server(tmp_path, env={"SPEEDDASH_TIME_LIMIT": "1"}) as server:
        visitor = Visitor(server.address)
        study = visitor.upload({"a.csv": responses_csv()})["study"]
        with locked(tmp_path / "locks" / "cache"):
            assert "limit of 1 s" in visitor.fit(study).end()["text"]
            children = server.children()
            os.killpg(server.process.pid, signal.SIGINT)
            assert server.process.wait(20) == 0
            assert all_ended(children)
        assert "Traceback" not in server.output
