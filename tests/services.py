"""Real PostgreSQL and Redis servers on free loopback ports. Run as a module, it installs them where it may."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

from tests import apt
from tests.installation import Installation, wait_until

SECRET_KEY = "the-secret-key-that-every-process-of-a-test-cluster-shares"
MISSING = "PostgreSQL and Redis are not both installed, so the tests that need them are skipped."


def postgres_folder():
    """Debian keeps the server's programs off the path."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))[::-1], shutil.which("initdb")]
    return found[0] and Path(found[0]).resolve().parent


def installed():
    return bool(postgres_folder() and shutil.which("redis-server"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Service:
    """`stop` and `start` keep the port and the data."""

    stop_signal = signal.SIGKILL

    def __init__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="swarm-service-"))

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def launch(self, *command, **options):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                map(str, command), cwd=self.folder, stdout=log, stderr=log, **options
            )

        def is_ready():
            assert self.process.poll() is None, (self.folder / "log").read_text()
            return self.answers()

        wait_until(is_ready, 90)
        return self

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def start(self):
        return self.launch("redis-server", "--bind", "127.0.0.1", "--port", self.port, "--save", "")

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Postgres(Service):
    stop_signal = signal.SIGQUIT  # At once, with no checkpoint, so the next start recovers as from a crash.

    def __init__(self, *, durable=False):
        super().__init__()
        self.durable, self.numbers, self.has_template = durable, itertools.count(), False
        # It refuses to run as root.
        self.account = (
            {"user": "postgres", "group": "postgres", "extra_groups": []} if os.geteuid() == 0 else {}
        )
        if self.account:
            shutil.chown(self.folder, "postgres")
        options = ["--username=swarm", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync"]
        initdb = [postgres_folder() / "initdb", *options, "data"]
        subprocess.run(initdb, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.account)

    def start(self):
        options = ["-h", "127.0.0.1", "-p", self.port, "-k", "", "-c", f"fsync={self.durable}"]
        return self.launch(postgres_folder() / "postgres", "-D", "data", *options, **self.account)

    def answers(self):
        import psycopg

        try:
            return self.query(self.url("postgres"), "SELECT 1")
        except psycopg.OperationalError:
            return False

    def url(self, name):
        return f"postgresql://swarm@127.0.0.1:{self.port}/{name}"

    @staticmethod
    def query(url, statement, *values):
        import psycopg

        with psycopg.connect(url, autocommit=True) as connection:
            cursor = connection.execute(statement, values or None)
            return cursor.fetchall() if cursor.description else None

    def new_database(self, *, migrated=True):
        """The URL of a new database. A migrated one is a copy of a template, and has its owner already."""
        if migrated and not self.has_template:
            self.query(self.url("postgres"), "CREATE DATABASE migrated")
            first = Installation(self.folder, {"SWARM_DATABASE_URL": self.url("migrated")}).swarm("runs")
            assert first.returncode == 0, first.stderr
            self.has_template = True
        name, template = f"swarm_{next(self.numbers)}", "migrated" if migrated else "template0"
        self.query(self.url("postgres"), f"CREATE DATABASE {name} TEMPLATE {template}")
        return self.url(name)


def shared_environment(postgres, redis):
    """A new installation's. Its key is its own, which keeps it apart from others on the same Redis."""
    url = postgres.new_database()
    return {"SWARM_DATABASE_URL": url, "SWARM_REDIS_URL": redis.url, "SWARM_SECRET_KEY": SECRET_KEY + url}


if __name__ == "__main__" and not installed():
    if apt.can_install():
        apt.install("postgresql", "redis-server")
    else:
        print(MISSING)
