"""Hands a call to a child process, and keeps the process a while for the next one."""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from runs.tools.registry import ToolError

TIME_LIMIT_SECONDS = 60.0
IDLE_SECONDS = 120
INHERITED = ("LANG", "LC_ALL", "LC_CTYPE", "PYTHONPATH", "SYSTEMROOT")

Child = subprocess.Popen[bytes]
OnCancel = Callable[[Callable[[], object]], None]
idle: dict[Child, threading.Timer] = {}
lock = threading.Lock()


def isolated(function: str, *arguments: object, on_cancel: OnCancel | None = None) -> Any:
    """Call "module:function" in an empty working folder, which is removed afterwards."""
    child, started = take(), time.monotonic()
    assert child.stdin
    assert child.stdout
    done = threading.Event()  # A late cancel must not hit the process's next call.
    if on_cancel:
        on_cancel(lambda: None if done.is_set() else child.kill())
    with tempfile.TemporaryDirectory(prefix="swarm-") as scratch:
        try:
            pickle.dump((function, arguments, TIME_LIMIT_SECONDS, scratch), child.stdin)
            child.stdin.flush()
            fault, result = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            end(child)
            if time.monotonic() - started >= TIME_LIMIT_SECONDS:
                raise ToolError(f"It was stopped at the time limit of {TIME_LIMIT_SECONDS:g} s.") from None
            raise ToolError("It ended abruptly, most likely because it needed too much memory.") from None
    done.set()
    keep(child)
    if fault is not None:
        raise ToolError(fault)
    return result


def take() -> Child:
    with lock:
        while idle:
            child, timer = idle.popitem()  # The last one used, which has the latest tables in its cache.
            timer.cancel()
            if child.poll() is None:
                return child
            end(child)
    return subprocess.Popen(
        [sys.executable, "-P", "-c", "from runs.tools.isolation.child import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={name: os.environ[name] for name in INHERITED if name in os.environ},
        start_new_session=True,  # Ctrl+C pauses a run, and must let its steps finish.
    )


def keep(child: Child) -> None:
    timer = threading.Timer(IDLE_SECONDS, retire, [child])
    timer.daemon = True
    with lock:
        idle[child] = timer
        timer.start()


def retire(child: Child) -> None:
    with lock:
        timer = idle.pop(child, None)
    if timer:
        timer.cancel()
        end(child)


@atexit.register
def retire_all() -> None:
    for child in list(idle):
        retire(child)


def end(child: Child) -> None:
    with suppress(BrokenPipeError), child:
        child.kill()
