import asyncio


class Line:
    """A lock that knows whether anybody is in it. `Lock.locked()` is false while it passes to the next waiter."""

    def __init__(self) -> None:
        self.length = 0
        self._lock = asyncio.Lock()

    async def __aenter__(self) -> None:
        self.length += 1
        try:
            await self._lock.acquire()
        except BaseException:
            self.length -= 1
            raise

    async def __aexit__(self, *_: object) -> None:
        self.length -= 1
        self._lock.release()
