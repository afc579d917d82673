"""The command line that shuts a command inside bubblewrap."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

from django.conf import settings

from runs.tools.paths import ROOT

# Programs and their libraries. Not all of /usr, since servers are often installed in /usr/src.
SYSTEM = [
    *(f"{top}/{name}" for top in ("", "/usr") for name in ("bin", "sbin", "lib", "lib32", "lib64")),
    *(f"/usr/{name}" for name in ("libexec", "include", "share")),
    *(f"/usr/local/{name}" for name in ("bin", "lib", "libexec", "include", "share", "go")),
    *(f"/etc/{name}" for name in ("alternatives", "ld.so.cache", "fonts")),
]
TEMPORARY_BYTES = 512 * 2**20


def sandboxed(folder: Path) -> list[str]:
    """What goes before a command. The command is the first process inside, so all others end with it."""
    line = [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user", "--cap-drop", "ALL"]
    line += ["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"]
    line += ["--as-pid-1", "--die-with-parent", "--new-session"]
    for path in SYSTEM:
        line += ["--ro-bind-try", path, path]
    for private in (Path(settings.SWARM_HOME), Path.home(), Path(__file__).parents[1]):
        for path in SYSTEM:
            inside = private.resolve().is_relative_to(shown := Path(path).resolve())
            if inside and private.resolve() != shown:
                hidden = str(Path(path, private.resolve().relative_to(shown)))
                line += ["--tmpfs", hidden, "--remount-ro", hidden]
    line += ["--proc", "/proc", "--dev", "/dev"]
    for path in ("/tmp", "/dev/shm"):
        line += ["--size", str(TEMPORARY_BYTES), "--tmpfs", path]
    return [
        *line,
        "--bind",
        str(folder),
        ROOT,
        "--chdir",
        ROOT,
        "--remount-ro",
        "/dev",
        "--remount-ro",
        "/",
        "--",
    ]


@cache
def why_no_sandbox() -> str:
    """Empty if the sandbox works. It is tried, since containers often forbid the namespaces that it needs."""
    if not shutil.which("bwrap"):
        return "bubblewrap is not installed"
    with tempfile.TemporaryDirectory() as folder:
        trial = subprocess.run([*sandboxed(Path(folder)), "/bin/sh", "-c", ":"], capture_output=True, env={})
    return (
        f"bubblewrap failed: {trial.stderr.decode(errors='replace').strip()[:200]}"
        if trial.returncode
        else ""
    )
