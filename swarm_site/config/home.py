"""The data folder, and the secret key that lives in it."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def home_path() -> Path:
    return Path(os.environ.get("SWARM_HOME") or platformdirs.user_data_dir("swarm-canvas")).expanduser()


def data_folder() -> Path:
    folder = home_path()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder.resolve()


def setup_lock(folder: Path) -> FileLock:
    """Two commands may be the first to use a folder at the same moment."""
    return FileLock(folder / "setup.lock")


def secret_key(folder: Path, offered: str = "") -> str:
    """A folder that has none yet takes the one offered, or else a new one."""
    path = folder / "secret.key"
    with setup_lock(folder):
        path.touch(mode=0o600)
        if not path.stat().st_size:
            path.write_text(offered or secrets.token_urlsafe(50))
        return path.read_text().strip()
