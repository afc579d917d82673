"""Builds the front end into the wheel, so that an installed copy needs no Node.js."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class FrontEndHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # A checkout serves static/dist, which make keeps fresh.
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Swarm Canvas needs Node.js 20 or newer, and npm was not found.")
        front_end = Path(self.root, "static")
        subprocess.run([npm, "ci", "--no-audit", "--no-fund"], cwd=front_end, check=True)
        subprocess.run([npm, "run", "build"], cwd=front_end, check=True)
        build_data["force_include"] |= {
            "static/dist": "swarm_site/static/dist",
            "templates": "swarm_site/templates",
        }
