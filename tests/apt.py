"""System packages for the tests, where we may install them unasked: as root on Debian, which is how CI runs."""

import os
import shutil
import subprocess


def can_install():
    return bool(shutil.which("apt-get")) and os.geteuid() == 0


def install(*packages):
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    subprocess.run(["apt-get", "install", "-qqy", "--no-install-recommends", *packages], check=True)
