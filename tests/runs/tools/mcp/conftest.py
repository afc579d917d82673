import shlex
import subprocess

import pytest

from tests.mcp_server import COMMAND, TOKEN


@pytest.fixture(scope="session")
def http_form():
    with subprocess.Popen([*shlex.split(COMMAND), "http"], stdout=subprocess.PIPE, text=True) as server:
        address = f"http://127.0.0.1:{server.stdout.readline().strip()}/mcp"
        yield {
            "name": "remote",
            "kind": "http",
            "address": address,
            "secrets": {"Authorization": f"Bearer {TOKEN}"},
        }
        server.kill()
