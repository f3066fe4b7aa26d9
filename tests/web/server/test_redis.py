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

from speeddash.settings import Settings
from speeddash.storage.disk import locked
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
    env = {"SPEEDDASH_REDIS_URL": broker.url}
    with ExitStack() as started:
        worker = ["worker", "--workers", 1, "--data-dir", store.folder]
        workers = [started.enter_context(Command(*worker, env=env)) for _ in range(2)]
        yield [started.enter_context(Server(store.folder, env=env)) for _ in range(2)], workers


def running(status):
    return status["state"] == "running"


def test_either_web_process_answers_for_a_fit_that_is_computed_once(cluster, store, small):
    (one, two), workers = cluster
    roaming = Visitor(one.address)
    with locked(store.folder / "locks" / "cache"):
        fits = [roaming.fit(small, model="irt"), Visitor(two.address).fit(small, model="irt")]
    roaming.url = two.url
    assert [fit.end()["state"] for fit in fits] == ["done", "done"]
    assert store.review(small, Settings("irt")).has_intervals
    assert sum(worker.output.count("started") for worker in workers) == 1
    assert one.children() == two.children() == []


def test_both_workers_run_at_once_and_a_third_fit_waits_as_json(cluster, broker, store, small):
    visitor = Visitor(cluster[0][0].address)
    with locked(store.folder / "locks" / "cache"):
        fits = [visitor.fit(small, model="irt"), visitor.fit(small, model="irt", by=["group"])]
        for fit in fits:
            fit.until(running)
        third = visitor.fit(small)
        assert "number 1 in the queue" in third.poll()["text"]
        message = broker.client.lindex("speeddash", 0)
        third.cancel()
    assert json.loads(message)["content-type"] == "application/json"
    assert [fit.end()["state"] for fit in fits] == ["done", "done"]
    assert store.review(small, Settings()) is None


def test_redis_gone_and_back(cluster, broker, small):
    visitor = Visitor(cluster[0][0].address)
    broker.kill()
    try:
        assert "cannot reach its queue" in visitor.fit(small, model="irt").end()["text"]
    finally:
        broker.start()
    assert visitor.fit(small, model="irt").end()["state"] == "done"


def test_a_worker_killed_in_mid_fit_is_reported_and_replaced(cluster, small, slow):
    servers, workers = cluster
    visitor = Visitor(servers[0].address)
    fit = visitor.fit(slow)
    fit.until(lambda status: running(status) and status["stage"] == 1)
    for worker in workers:
        for child in worker.children():
            with suppress(psutil.NoSuchProcess):
                child.kill()
    assert "stopped unexpectedly" in fit.end()["text"]
    assert visitor.fit(small, model="irt").end()["state"] == "done"
