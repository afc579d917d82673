import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from pathlib import Path

import httpx2
import pytest

from tests.graphs import chain
from tests.installation import Installation

ROOT = Path(__file__).parents[2]


@pytest.fixture
def installed_command(tmp_path):
    """Built from a copy, because the build replaces the front end that other tests are using."""
    source, environment = tmp_path / "source", tmp_path / "environment"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".venv*", ".git", ".*_cache", "node_modules", "dist")
    )
    venv.create(environment, symlinks=True)
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", environment, "install", "--quiet", "--no-deps", source],
        env=os.environ | {"npm_config_prefer_offline": "true"},
        check=True,
    )
    shutil.rmtree(source)
    # Lends it our dependencies. A folder added this way has its own .pth files ignored, so the checkout stays out.
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return environment / "bin/swarm"


@pytest.mark.timeout(300)
def test_a_wheel_runs_graphs_and_serves_the_app_from_another_folder(installed_command, tmp_path, provider):
    with closing(Installation(tmp_path, provider.environment, installed_command)) as site:
        assert site.swarm("run", site.write(chain(2))).stdout == "Answer to t1\n"
        assert site.serve().finish(chain(2))["output"] == "Answer to t1"
        for listing in ("examples/", "samples/", "agent-cards/"):
            assert site.api.get(listing).json()
        with httpx2.Client(base_url=site.url, follow_redirects=True, trust_env=False) as browser:
            pages = browser.get(site.sign_in_url).text + browser.get("/admin/runs/run/").text
            assets = re.findall(r'"(/static/[^"]+)"', pages)
            assert any(re.fullmatch(r"/static/assets/.+\.js", asset) for asset in assets)
            assert [asset for asset in assets if browser.get(asset).status_code != 200] == []
