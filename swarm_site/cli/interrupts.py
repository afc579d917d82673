"""Ctrl-C, while a command advances runs in the foreground."""

import asyncio
import signal
from collections.abc import Callable

SIGNALS = (signal.SIGINT, signal.SIGTERM)
PAUSING = "Pausing once the calls in flight have finished. Press Ctrl-C again to cut them off."


def catch_interrupts(on_interrupt: Callable[[], None]) -> None:
    """It is called on the running loop."""
    loop = asyncio.get_running_loop()
    for number in SIGNALS:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(on_interrupt))


def release_interrupts() -> None:
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)
