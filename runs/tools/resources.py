"""What a run's tools keep on this machine while a worker holds the run. None of it outlives the hold."""

import asyncio
import shutil
import tempfile
from collections.abc import Callable, Hashable
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings

from runs.models import Artifact, Run
from runs.tools.blobs import open_blob
from runs.tools.checkout import Checkout

T = TypeVar("T")
CLOSING_SECONDS = 5


def scratch_root() -> Path:
    return Path(settings.SWARM_HOME, "scratch")


def remove(folder: Path) -> None:
    """A command may have left folders that cannot be entered or written, which this removal copes with."""
    if folder.exists():
        with tempfile.TemporaryDirectory(dir=scratch_root(), ignore_cleanup_errors=True) as doomed:
            folder.rename(Path(doomed, "folder"))


class Resources:
    def __init__(self, run: Run) -> None:
        self.idle_checkouts: list[Checkout] = []
        self._scratch = scratch_root() / f"{run.id}.{run.lease_token}"
        self._copies: dict[tuple[str, str], Path] = {}
        self._connections: dict[Hashable, asyncio.Future[Any]] = {}
        self._holders: list[asyncio.Task[None]] = []
        self._closing = asyncio.Event()

    def new_folder(self) -> Path:
        self._scratch.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def local_copy(self, artifact: Artifact) -> Path:
        name = artifact.path.rpartition("/")[2]
        if (artifact.digest, name) not in self._copies:
            path = self.new_folder() / name
            with open_blob(artifact.blob) as source, path.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            path.chmod(0o400)
            self._copies[artifact.digest, name] = path
        return self._copies[artifact.digest, name]

    async def shared(self, key: Hashable, connect: Callable[[], AbstractAsyncContextManager[T]]) -> T:
        if key not in self._connections:
            self._connections[key] = asyncio.get_running_loop().create_future()
            self._holders.append(asyncio.create_task(self._hold(key, connect)))
        connection: T = await asyncio.shield(self._connections[key])
        return connection

    async def _hold(self, key: Hashable, connect: Callable[[], AbstractAsyncContextManager[Any]]) -> None:
        """In a task of its own, because some connections must be closed by the task that opened them."""
        ready = self._connections[key]
        try:
            async with connect() as connection:
                ready.set_result(connection)
                await self._closing.wait()
        except Exception as error:
            if not ready.done():
                ready.set_exception(error)
        finally:
            del self._connections[key]  # So the next call connects again.

    async def close(self, *, at_once: bool) -> None:
        self._closing.set()
        if self._holders:
            await asyncio.wait(self._holders, timeout=0.1 if at_once else CLOSING_SECONDS)
            for holder in self._holders:
                holder.cancel()
            await asyncio.wait(self._holders, timeout=CLOSING_SECONDS)
        await asyncio.to_thread(remove, self._scratch)
