"""Two web processes and two workers on a real Redis."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress

import psutil
import pytest
import redis

from tests.gated import PROGRAM, held
from tests.servers import Command, Server, Visitor, eventually


class Redis:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(self.answers)

    def answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def broker():
    if not shutil.which("redis-server"):
        stop = pytest.fail if os.environ.get("SPEEDDASH_REQUIRE_REDIS") else pytest.skip
        stop("redis-server is not on PATH")
    broker = Redis()
    broker.start()
    yield broker
    broker.kill()


@pytest.fixture(scope="module")
def cluster(broker, store):
    """One worker command is started where processes are forked, and one where they are spawned."""
    env = {"SPEEDDASH_REDIS_URL": broker.url}
    worker = ["worker", "--workers", 1, "--data-dir", store.folder]
    with ExitStack() as started:
        workers = [
            started.enter_context(Command(*worker, program=PROGRAM, env=env | {"START": method}))
            for method in ("fork", "spawn")
        ]
        servers = (Server(store.folder, program=PROGRAM, env=env) for _ in range(2))
        yield list(map(started.enter_context, servers)), workers


def at_gate(status):
    return "At the gate" in status["text"]


def test_either_web_process_answers_for_a_fit_that_is_computed_once(cluster, store, small):
    (one, two), workers = cluster
    roaming = Visitor(one.address)
    with held(store.folder, "estimates"):
        fits = [roaming.fit(small, model="gated"), Visitor(two.address).fit(small, model="gated")]
    roaming.url = two.url
    assert [fit.end()["state"] for fit in fits] == ["done", "done"]
    assert roaming.sees_results(study=small, model="gated")
    assert sum(worker.output.count("started") for worker in workers) == 1
    assert one.children() == two.children() == []


def test_both_workers_run_a_third_fit_waits_and_cancel_frees_one(cluster, broker, store, small):
    visitor = Visitor(cluster[0][0].address)
    with held(store.folder, "estimates"):
        first, second = (visitor.fit(small, model="gated", by=by) for by in ("", "group"))
        first.until(at_gate)
        second.until(at_gate)
        third = visitor.fit(small, model="irt")
        assert "number 1 in the queue" in third.poll()["text"]
        message = broker.client.lindex("speeddash", 0)
        first.cancel()
        assert third.end()["state"] == "done"
    assert json.loads(message)["content-type"] == "application/json"
    assert second.end()["state"] == "done"
    assert store.fits.get(first.request["key"]) is None


def test_redis_gone_and_back(cluster, broker, small):
    visitor = Visitor(cluster[0][0].address)
    broker.kill()
    try:
        assert "cannot reach its queue" in visitor.fit(small, model="irt").end()["text"]
    finally:
        broker.start()
    assert visitor.fit(small, model="irt").end()["state"] == "done"


def test_a_worker_killed_in_mid_fit_is_reported_and_replaced(cluster, store, small):
    servers, workers = cluster
    visitor = Visitor(servers[0].address)
    with held(store.folder, "intervals"):
        fit = visitor.fit(small, model="gated")
        fit.until(at_gate)
        for command in workers:
            for process in command.workers():
                process.kill()
        assert "stopped unexpectedly" in fit.end()["text"]
    assert visitor.fit(small, model="gated").end()["state"] == "done"


def test_a_stopped_worker_command_leaves_no_process(cluster):
    processes = [process for command in cluster[1] for process in command.workers()]
    for command in cluster[1]:
        command.process.terminate()
        assert command.process.wait(30) == 0
    assert processes and not psutil.wait_procs(processes, 10)[1]
