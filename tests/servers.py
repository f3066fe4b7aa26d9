"""speeddash as real processes, and a client that asks for fits as the page does."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
import requests

from speeddash.simulation.hybrid import draw_items, gradual, simulate


def eventually(condition, seconds=120):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Command:
    """A running `speeddash` command, with its output."""

    def __init__(self, *args, env=None, program=("-m", "speeddash")):
        clean = {k: v for k, v in os.environ.items() if not k.startswith("SPEEDDASH_")}
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name) / "output"
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                [sys.executable, *program, *map(str, args)],
                stdout=log,
                stderr=log,
                env=clean | (env or {}),
                start_new_session=True,
            )

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def said(self, pattern):
        def match():
            ended = self.process.poll() is not None
            found = re.search(pattern, self.output)
            assert found or not ended, self.output
            return found

        return eventually(match)

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def workers(self):
        return [child for child in self.children() if "spawn_main" in " ".join(child.cmdline())]

    def stop(self):
        if self.process.poll() is None:
            children = self.children()
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(10)
            for process in (self.process, *children):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Server(Command):
    """`address` is the one that it printed, with any token. `url` is bare."""

    def __init__(self, data_dir, *args, **more):
        serve = ["serve", "--port", 0, "--data-dir", data_dir, "--no-browser"]
        super().__init__(*serve, *args, **more)
        port, token = self.said(r"running .* at http://.*:(\d+)/(\S*)\n").groups()
        self.port, self.url = int(port), f"http://127.0.0.1:{port}/"
        self.address = self.url + token


class Visitor:
    """One open page, without the browser."""

    def __init__(self, address):
        self.url, self.http = address.partition("?")[0], requests.Session()
        self.http.trust_env = False
        page = self.http.get(address).text
        config = re.search(r'id="_dash-config"[^>]*>(.*?)</script>', page, re.S)
        self._page = {"endId": json.loads(config[1])["end_id"]}

    def upload(self, files, study=""):
        parts = [("files", part) for part in files.items()]
        return self.http.post(f"{self.url}upload", params={"study": study}, files=parts).json()

    def call(self, outputs, inputs, state=None, **query):
        """A callback, with its outputs as "id.property" and its inputs as a dict of those."""

        def props(names):
            return [dict(zip(("id", "property"), name.split("."), strict=True)) for name in names]

        def values(given):
            return [p | {"value": v} for p, v in zip(props(given), given.values(), strict=True)]

        several = len(outputs) > 1
        body = {
            "output": f"..{'...'.join(outputs)}.." if several else outputs[0],
            "outputs": props(outputs) if several else props(outputs)[0],
            "inputs": values(inputs),
            "state": values(state or {}),
            "changedPropIds": list(inputs),
        }
        address = f"{self.url}_dash-update-component"
        answer = self.http.post(address, params=self._page | query, json=body, timeout=60)
        answer.raise_for_status()
        return answer.json() if answer.content else None

    def look(self, **address):
        """What the page at that address is told of its screen."""
        outputs = ["header.children", "bar.children", "view.children", "shown.data"]
        asked = {"search": f"?{urlencode(address, doseq=True)}", "browser": {}, "moves": []}
        asked |= {"halted": None, "number": 1}
        answer = self.call(outputs, {"asked.data": asked}, {"shown.data": None})
        return answer["response"]["shown"]["data"]

    def sees_results(self, **address):
        """Whether the page at that address is drawn from a finished fit."""
        shown = self.look(**address)
        return shown["kind"] == "review" and shown["wants"] is None

    def fit(self, study, **address):
        """Start the job that the page at that address wants."""
        request = self.look(study=study, **address)["wants"]
        assert request, "the page wants no job"
        return Fit(self, request)


class Fit:
    def __init__(self, visitor, request):
        self.visitor, self.request = visitor, request
        handles = visitor.call(["result.data"], {"request.data": request})
        self._handles = {name: handles[name] for name in ("cacheKey", "job")}
        self.status = {"state": "queued", "stage": 0, "text": ""}

    def poll(self):
        answer = self.visitor.call(["result.data"], {"request.data": None}, **self._handles)
        if "response" in answer:
            self.status = answer["response"]["result"]["data"]
        else:
            self.status = answer.get("progress", {}).get("progress.data", self.status)
        return self.status

    def until(self, condition):
        """The first status that meets the condition, which must come before the end."""
        eventually(lambda: condition(self.poll()) or self.status["state"] in ("done", "failed"))
        assert condition(self.status), self.status
        return self.status

    def end(self):
        return self.until(lambda status: status["state"] in ("done", "failed"))

    def cancel(self):
        job = self._handles["job"]
        self.visitor.call(["fit-cancel.id"], {"fit-cancel.n_clicks": 1}, cancelJob=job)


def owner(app):
    """A client, in this process, that has been to the address with the token."""
    client = app.server.test_client()
    client.get("/", query_string={"token": app.server.extensions["tokens"].lasting})
    return client


def responses_csv(examinees=150, items=12, seed=0):
    """A small speeded study with two groups, as a file's bytes."""
    rng = np.random.default_rng(seed)
    frame = simulate(rng, examinees, draw_items(rng, items), gradual(items, 0.3)).frame()
    frame.insert(0, "group", np.resize(["early", "late"], examinees))
    return frame.to_csv(index=False).encode()
