"""Keeps the order of one turn's calls where it matters, as in "write this file, then run it"."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field


@dataclass
class Place:
    exclusive: bool
    left: asyncio.Event = field(default_factory=asyncio.Event)
    stop: BaseException | None = None


class Lanes:
    """Calls whose keys differ only in their last part share a lane. Two overlap only if neither is exclusive."""

    def __init__(self) -> None:
        self._lanes: dict[tuple[str, str], dict[str, Place]] = {}

    @asynccontextmanager
    async def turn(self, task_id: str, key: str, *, exclusive: bool) -> AsyncIterator[None]:
        name = task_id, key.rpartition("/")[0]
        lane = self._lanes.setdefault(name, {})
        place = lane[key] = Place(exclusive)  # A call that is made again keeps its position.
        try:
            for earlier in list(lane.values())[: list(lane).index(key)]:
                if exclusive or earlier.exclusive:
                    await earlier.left.wait()
                    if earlier.stop:
                        raise earlier.stop  # It has not happened yet, so this may not overtake it.
            yield
            del lane[key]
        except BaseException as stop:
            place.stop = stop
            raise
        finally:
            place.left.set()
            if not lane:
                del self._lanes[name]
