"""The process that does the work. It imports little, so that it starts quickly."""

import faulthandler
import os
import pickle
import sys
from pkgutil import resolve_name

MEMORY_BYTES = 2 * 2**30
OUT_OF_MEMORY = f"It needed more than the limit of {MEMORY_BYTES // 2**30} GB of memory."


class InputError(Exception):
    """The file or the query is at fault. The caller gets the message as a ToolError."""


def serve() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the replies.
    requests = os.fdopen(0, "rb")
    reply: tuple[str | None, object]
    while requests.peek():
        function, arguments, seconds, scratch = pickle.load(requests)
        # This watchdog needs neither the interpreter's lock nor a living parent.
        faulthandler.dump_traceback_later(seconds, exit=True)
        os.chdir(scratch)
        try:
            reply = None, resolve_name(function)(*arguments)
        except InputError as error:
            reply = str(error), None
        except MemoryError:
            reply = OUT_OF_MEMORY, None
        except Exception as error:  # Parsers raise all sorts at a damaged file.
            reply = f"{type(error).__name__}: {error}", None
        os.chdir(os.sep)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, replies)
        replies.flush()
