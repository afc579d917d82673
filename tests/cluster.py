"""A web server and separate workers on PostgreSQL and Redis. Each has a data folder of its own, like a machine."""

from tests.installation import Installation, wait_until
from tests.services import Postgres, shared_environment


class WorkerMachine(Installation):
    """PostgreSQL sees its name as the application's, and the provider as the key."""

    def __init__(self, folder, environment):
        folder.mkdir()
        self.name = folder.name
        url = f"{environment['SWARM_DATABASE_URL']}?application_name={self.name}"
        super().__init__(folder, environment | {"SWARM_DATABASE_URL": url, "OPENAI_API_KEY": self.name})
        with (folder / "server.log").open("a") as log:
            self.process = self.spawn("worker", stderr=log)

    def is_ready(self):
        assert self.process.poll() is None, self.log
        return "The worker is running." in self.log


def caller(call):
    return call.headers["authorization"].removeprefix("Bearer ")


class Cluster:
    def __init__(self, folder, postgres, redis, environment):
        self.folder, self.postgres, self.redis, self.machines = folder, postgres, redis, []
        self.environment = (
            shared_environment(postgres, redis) | {"SWARM_FILES": str(folder / "files")} | environment
        )
        self.site = Installation(folder, self.environment)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for installation in (self.site, *self.machines):
            installation.close()

    def start(self, workers):
        self.site.serve("--no-worker")
        return self.add_workers(workers)

    def add_worker(self):
        self.machines.append(
            WorkerMachine(self.folder / f"worker-{len(self.machines) + 1}", self.environment)
        )
        return self.machines[-1]

    def add_workers(self, count):
        added = [self.add_worker() for _ in range(count)]
        wait_until(lambda: all(worker.is_ready() and self.last_seen(worker) for worker in added), 90)
        return added

    @property
    def workers(self):
        return [machine for machine in self.machines if machine.process.poll() is None]

    @property
    def log(self):
        return "".join(installation.log for installation in (self.site, *self.machines))

    def query(self, statement, *values):
        return Postgres.query(self.environment["SWARM_DATABASE_URL"], statement, *values)

    def last_seen(self, worker):
        return self.query("SELECT seen_at FROM runs_presence WHERE pid = %s", worker.process.pid)

    def runs_held_by(self, worker):
        held = "SELECT id::text FROM runs_run JOIN runs_presence ON holder = channel WHERE pid = %s"
        return [run_id for (run_id,) in self.query(held, worker.process.pid)]
