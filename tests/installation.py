"""Drives the real `swarm` command, in a data folder of its own."""

import json
import os
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

import httpx2

SWARM = Path(sys.executable).with_name("swarm")


def wait_until(check, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return result


def statuses(run):
    return {task["id"]: task["status"] for task in run["tasks"]}


def task_of(run, task_id):
    return next(task for task in run["tasks"] if task["id"] == task_id)


class Installation:
    def __init__(self, folder, environment=None, command=SWARM):
        self.folder, self.command = folder, command
        self.environment = {"SWARM_HOME": str(folder / "home"), **(environment or {})}
        self.processes = []
        self.port = 0

    def spawn(self, *arguments, stderr=subprocess.PIPE):
        process = subprocess.Popen(
            [self.command, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=stderr,
            encoding="utf-8",
        )
        self.processes.append(process)
        return process

    def swarm(self, *arguments):
        process = self.spawn(*arguments)
        output = process.communicate(timeout=90)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def write(self, document, name="graph.json"):
        (self.folder / name).write_text(json.dumps(document))
        return self.folder / name

    def serve(self, *options):
        """Start the server. A restart keeps the port, so that open pages find it again."""
        with (self.folder / "server.log").open("a") as log:
            self.server = self.spawn("serve", "--no-browser", "--port", self.port, *options, stderr=log)
        self.sign_in_url = self.server.stdout.readline().strip()
        assert self.sign_in_url, self.log
        self.port = urlsplit(self.sign_in_url).port
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def kill(self):
        self.server.kill()
        self.server.wait()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    @cached_property
    def api(self):
        headers = {"Authorization": f"Bearer {self.swarm('token').stdout.strip()}"}
        return httpx2.Client(base_url=f"{self.url}/api/", headers=headers, timeout=30, trust_env=False)

    def create_graph(self, document):
        reply = self.api.post("graphs/", json={"document": document})
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def start_run(self, document, **body):
        reply = self.api.post(f"graphs/{self.create_graph(document)}/runs/", json=body)
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def run(self, run_id):
        return self.api.get(f"runs/{run_id}/").json()

    def wait_for_run(self, run_id, status, seconds=20):
        return wait_until(lambda: (run := self.run(run_id))["status"] == status and run, seconds)

    def finish(self, document, **body):
        """Run a graph until it stops, for whatever reason."""
        return self.wait_until_stopped(self.start_run(document, **body))

    def wait_until_stopped(self, run_id):
        return wait_until(lambda: (run := self.run(run_id))["status"] not in ("queued", "running") and run)

    def steer(self, run_id, action, **body):
        return self.api.post(f"runs/{run_id}/{action}/", json=body)

    def steps(self, run_id, task_id):
        return self.api.get(f"runs/{run_id}/task/", params={"id": task_id}).json()["steps"]

    def cancel_runs(self):
        """So that a test which left a run going cannot make calls during the next."""
        for status in ("queued", "running"):
            for run in self.api.get("runs/", params={"status": status}).json()["results"]:
                self.steer(run["id"], "cancel")
                self.wait_until_stopped(run["id"])

    def close(self):
        for process in self.processes:
            process.kill()
            process.communicate()
