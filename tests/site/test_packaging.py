import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import closing
from importlib.metadata import requires
from pathlib import Path

import httpx2
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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


def test_the_default_install_is_under_100_packages():
    wanted = [("swarm-canvas", "")]
    for name, extra in wanted:  # Grows as it is read.
        for needed in map(Requirement, requires(name) or []):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                wanted += {(canonicalize_name(needed.name), each) for each in ("", *needed.extras)} - {
                    *wanted
                }
    names = {name for name, _ in wanted}
    assert "pyopenssl" in names  # Reached only through an extra of Twisted.
    assert len(names) < 100


def test_lock_files_hold_no_download_addresses():
    for pins in (ROOT / "requirements.txt", *ROOT.glob("benchmarks/peers/*requirements*.txt")):
        assert "://" not in pins.read_text()
    assert '"resolved"' not in (ROOT / "static/package-lock.json").read_text()
