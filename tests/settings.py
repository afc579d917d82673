import atexit
import os
import shutil
import tempfile

# Tests never see the data or the provider of whoever runs them.
os.environ["SWARM_HOME"] = tempfile.mkdtemp(prefix="swarm-tests-")
atexit.register(shutil.rmtree, os.environ["SWARM_HOME"], ignore_errors=True)
for name in list(os.environ):
    if name.startswith(("OPENAI_", "OTEL_", "SWARM_")) and name not in (
        "SWARM_HOME",
        "SWARM_CHROMIUM",
        "SWARM_TEST_POSTGRESQL",
    ):
        del os.environ[name]
ON_POSTGRESQL = bool(os.environ.get("SWARM_TEST_POSTGRESQL"))
if ON_POSTGRESQL:  # A fixture starts the server, and fills its port in.
    os.environ["SWARM_DATABASE_URL"] = "postgresql://swarm@127.0.0.1/swarm"

from swarm_site.settings import *  # noqa: E402, F403
from swarm_site.settings import DATABASES, SWARM_HOME  # noqa: E402

os.environ.pop("SWARM_DATABASE_URL", None)
if not ON_POSTGRESQL:  # A file rather than memory, because the worker writes from a thread of its own.
    DATABASES["default"]["TEST"] = {"NAME": SWARM_HOME / "test.sqlite3"}
