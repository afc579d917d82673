import atexit
import os
import shutil
import tempfile

# Tests never see the data or the provider of whoever runs them.
os.environ["SWARM_HOME"] = tempfile.mkdtemp(prefix="swarm-tests-")
atexit.register(shutil.rmtree, os.environ["SWARM_HOME"], ignore_errors=True)
for name in ("OPENAI_BASE_URL", "OPENAI_API_KEY", "SWARM_MODEL"):
    os.environ.pop(name, None)

from swarm_site.settings import *  # noqa: E402, F403
from swarm_site.settings import DATABASES, SWARM_HOME  # noqa: E402

# A file rather than memory, because the worker writes from a thread of its own.
DATABASES["default"]["TEST"] = {"NAME": SWARM_HOME / "test.sqlite3"}
