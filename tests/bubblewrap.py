"""Run as a module, it installs the sandbox that the shell tool's tests need, or says that they will be skipped."""

import shutil

from tests import apt

if __name__ == "__main__" and not shutil.which("bwrap"):
    if apt.can_install():
        apt.install("bubblewrap")
    else:
        print("bubblewrap is not installed, so the tests that run shell commands will be skipped.")
