"""Faults, on real processes. These also hold Dash to the manager interface that we implement."""

import io
import os
import shutil
import signal
import socket
import sys
import zipfile
from contextlib import contextmanager, suppress

import pandas as pd
import psutil
import pytest

from speeddash.jobs.fitting import fit_request
from speeddash.settings import Settings
from speeddash.storage.disk import is_locked
from speeddash.storage.store import Store
from tests.gated import PROGRAM, held
from tests.servers import Command, Fit, Server, Visitor, eventually, responses_csv

posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")


@pytest.fixture(scope="module")
def server(store):
    with Server(store.folder, program=PROGRAM) as server:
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


def at_gate(status):
    return "At the gate" in status["text"]


def idle(store):
    """No worker holds a job."""
    return all(lock.stem == "ledger" for lock in (store.folder / "jobs").glob("*.lock"))


def stages(store, fit):
    return len(store.fits.get(fit.request["key"]) or ())


def test_estimates_come_first_and_a_cancelled_fit_runs_again(visitor, store, small):
    with held(store.folder, "intervals"):
        fit = visitor.fit(small, model="gated")
        assert fit.until(at_gate)["stage"] == 1
        assert visitor.look(study=small, model="gated")["kind"] == "review"
        fit.cancel()
        eventually(lambda: idle(store))
    assert stages(store, fit) == 1
    assert visitor.fit(small, model="gated").end()["state"] == "done"
    assert visitor.sees_results(study=small, model="gated")


def test_two_people_share_one_fit_and_one_cannot_cancel_it_for_both(server, store, small):
    before = server.output.count("started")
    with held(store.folder, "estimates"):
        fits = [Visitor(server.address).fit(small, model="gated") for _ in range(3)]
        for fit in fits:
            fit.until(running)
        fits[0].cancel()
    assert [fit.end()["state"] for fit in fits[1:]] == ["done", "done"]
    assert server.output.count("started") == before + 1


def test_a_refusal_reaches_the_page_and_is_not_cached(visitor, store, small):
    settings = Settings("irt", by=("site",))
    fit = Fit(visitor, fit_request(store, store.study(small), settings))
    assert fit.end()["state"] == "failed"
    assert "no column 'site'" in fit.status["text"]
    assert stages(store, fit) == 0


def test_a_study_deleted_during_its_fit_leaves_nothing(visitor, store, small):
    with held(store.folder, "intervals"):
        fit = visitor.fit(small, model="gated")
        fit.until(at_gate)
        store.delete(small)
        assert "deleted" in fit.end()["text"]
    assert stages(store, fit) == 0
    assert "not here" in Fit(visitor, fit.request).end()["text"]


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda cache: (cache / "cache.db").write_bytes(b"rubbish" * 999)]
)
def test_a_lost_cache_is_named_and_computed_again(visitor, store, small, damage):
    with held(store.folder, "intervals"):
        first = visitor.fit(small, model="gated")
        assert "cache" not in first.until(at_gate)["text"]
        first.cancel()
        eventually(lambda: idle(store))
        damage(store.folder / "cache")
        second = visitor.fit(small, model="gated")
        assert "cache no longer had" in second.until(at_gate)["text"]
    assert second.end()["state"] == "done"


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
    assert visitor.fit(small, model="irt", by="group").end()["state"] == "done"
    assert not visitor.sees_results(study=small, model="irt")
    before = [study.id for study in store.studies()]
    with disk_full([psutil.Process(server.process.pid), *server.workers()], room):
        assert "write to its disk" in visitor.upload({"a.csv": responses_csv()})["error"]
        assert "write to its disk" in visitor.fit(small, model="irt").end()["text"]
        assert visitor.sees_results(study=small, model="irt", by="group")
    assert [study.id for study in store.studies()] == before
    assert visitor.fit(small, model="irt").end()["state"] == "done"


def test_workers_killed_in_mid_fit_are_reported_and_replaced(server, visitor, store, small):
    with held(store.folder, "intervals"):
        fit = visitor.fit(small, model="gated")
        fit.until(at_gate)
        for worker in server.workers():
            worker.kill()
        assert "stopped unexpectedly" in fit.end()["text"]
    assert visitor.fit(small, model="gated").end()["state"] == "done"


def test_a_job_that_reports_no_progress_is_cancelled_too(visitor, store, small):
    with held(store.folder, "deaf"):
        fit = visitor.fit(small, model="gated")
        fit.until(lambda status: status["text"] == "Fitting the model")
        fit.cancel()
        locks = set((store.folder / "jobs").glob("*.lock")) - {store.folder / "jobs/ledger.lock"}
        assert eventually(lambda: locks and not any(map(is_locked, locks)))
    assert visitor.fit(small, model="gated").end()["state"] == "done"


def test_a_workbook_is_read_and_a_download_written_by_a_worker(server, visitor, store):
    pd.read_csv(io.BytesIO(responses_csv())).to_excel(file := io.BytesIO(), index=False)
    id = visitor.upload({"a.xlsx": file.getvalue()})["study"]
    assert visitor.look(study=id, view="data")["kind"] == "waiting"
    assert store.study(id).examinees is None
    assert visitor.fit(id, view="data").end()["state"] == "done"
    assert visitor.look(study=id, view="data")["kind"] == "data"

    def download(name):
        return visitor.http.get(f"{server.url}download/{name}?study={id}&model=gated")

    with held(store.folder, "intervals"):
        (fit := visitor.fit(id, model="gated")).until(at_gate)
        assert "not finished" in download("tables.zip").json()["error"]
    fit.end()
    before, tables = server.output.count("started"), download("tables.zip")
    assert tables.headers["X-File-Name"] == "a%20-%20tables.zip"
    assert zipfile.ZipFile(io.BytesIO(tables.content)).namelist()
    assert server.output.count("started") == before + 1
    assert "no such download" in download("other.csv").json()["error"]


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
    assert store.fitted(store.study(study), Settings("irt")).review.has_intervals

    rename = f"Store(Path(sys.argv[1])).rename('{study}', 'New')"
    imports = "from pathlib import Path; from speeddash.storage.store import Store"
    script = DIES_IN_MID_SAVE.replace("main()", f"{imports}; {rename}")
    with Command(folder, program=("-c", script), env={"TRIGGER": str(trigger)}) as saving:
        assert saving.process.wait(60) == 9
    assert store.study(study).name == "a"
    assert store.rename(study, "New").name == "New"


@posix
def test_the_time_limit_ends_a_fit_and_ctrl_c_leaves_no_process(tmp_path):
    with Server(tmp_path, program=PROGRAM, env={"SPEEDDASH_TIME_LIMIT": "1"}) as server:
        visitor = Visitor(server.address)
        study = visitor.upload({"a.csv": responses_csv()})["study"]
        eventually(server.workers)
        with held(tmp_path, "deaf"):
            assert "limit of 1 s" in visitor.fit(study, model="gated").end()["text"]
            children = server.children()
            os.killpg(server.process.pid, signal.SIGINT)
            assert server.process.wait(20) == 0
            assert all_ended(children)
        assert "Traceback" not in server.output
