"""Runs a command on a copy of the workspace."""

import asyncio
import os
import signal
from contextlib import suppress
from pathlib import Path

import psutil
from django.conf import settings
from pydantic import Field

from runs.tools.checkout import walk
from runs.tools.context import ToolContext
from runs.tools.paths import MAX_FILE_BYTES, megabytes
from runs.tools.registry import Arguments, Permission, ToolError, tool
from runs.tools.sandbox import sandboxed, why_no_sandbox

MAX_PRINTED_BYTES = 5 * 2**20
MAX_PROCESSES = 256
WATCH_SECONDS = 0.2
ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin:/usr/local/go/bin",
    "HOME": "/tmp",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    # Caches would otherwise be kept as artifacts, and show in the diff.
    "PYTHONDONTWRITEBYTECODE": "1",
    "PYTEST_ADDOPTS": "-p no:cacheprovider",
}
# A shell of its own stays as the first process, which ignores signals that the command must not.
LAUNCHER = 'ulimit -c 0; ulimit -d "$1" 2>/dev/null; ulimit -f "$2"; "$(command -v bash || echo sh)" -c "$3"; exit $?'


class Command(Arguments):
    command: str = Field(max_length=30_000, pattern=r"^[^\x00]*$")
    timeout_seconds: float = Field(default=120, gt=0, le=3600)


def unconfined() -> str:
    why = why_no_sandbox()
    return why and f"There is no sandbox here ({why}), so it could reach the server's files and the network."


@tool(Permission.EXECUTE, caution=unconfined)
async def shell(arguments: Command, context: ToolContext) -> str:
    """Run a shell command in the workspace, with no network. Gives what it printed, and its exit status.

    Changes to the workspace are kept. Nothing else is: not /tmp, the current folder or background processes.
    """
    memory_bytes = settings.SWARM_SHELL_MEMORY_MB * 2**20
    async with context.folder() as folder:
        process = await asyncio.create_subprocess_exec(
            *([] if why_no_sandbox() else sandboxed(folder)),
            *("/bin/sh", "-c", LAUNCHER, "sh", str(memory_bytes // 1024), str(MAX_FILE_BYTES // 512 + 1)),
            arguments.command,
            cwd=folder,
            env=ENVIRONMENT,
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
            start_new_session=True,
        )
        printed = bytearray()
        reading = asyncio.create_task(collect(process, printed))
        try:
            async with asyncio.timeout(arguments.timeout_seconds):
                while not (await asyncio.wait([reading], timeout=WATCH_SECONDS))[0]:
                    await asyncio.to_thread(require_limits, process.pid, folder, memory_bytes)
                    if process.returncode is not None:  # Only what it left in the background holds the pipe.
                        end_all(process)
                reading.result()
        except (TimeoutError, ToolError) as error:
            cause = str(error) or f"It ran for more than {arguments.timeout_seconds:g} s."
            raise ToolError(
                f"{printed.decode(errors='replace')}\nThe command was stopped. {cause}".lstrip()
            ) from None
        finally:
            end_all(process)
            reading.cancel()
            await asyncio.wait([reading])
            with suppress(TimeoutError):
                await asyncio.wait_for(process.communicate(), 2)
    return f"{printed.decode(errors='replace').rstrip()}\n[exit status {process.returncode}]".lstrip("\n")


async def collect(process: asyncio.subprocess.Process, printed: bytearray) -> None:
    assert process.stdout
    while chunk := await process.stdout.read(2**16):
        printed += chunk
        if len(printed) > MAX_PRINTED_BYTES:
            raise ToolError(f"It printed more than {megabytes(MAX_PRINTED_BYTES)}.")
    await process.wait()


def end_all(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def require_limits(pid: int, folder: Path, memory_bytes: int) -> None:
    """The kernel's limits hold for each process and each file. These hold for all of them together."""
    used = 0
    with suppress(psutil.Error):
        processes = psutil.Process(pid).children(recursive=True)
        if len(processes) > MAX_PROCESSES:
            raise ToolError(f"It started more than {MAX_PROCESSES} processes.")
        for process in processes:
            with suppress(psutil.Error):
                used += process.memory_info().rss
    if used > memory_bytes:
        raise ToolError(f"It used more than {megabytes(memory_bytes)} of memory.")
    with suppress(OSError):  # Files come and go while it runs.
        for _ in walk(folder):
            pass
