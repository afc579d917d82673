"""A loopback model that costs next to nothing, so that what is timed is the client."""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

CHUNKS = 50
PACED_CHUNKS, CHUNKS_A_SECOND = 300, 30


def frame(data: str) -> bytes:
    event = f"data: {data}\n\n".encode()
    return b"%x\r\n%s\r\n" % (len(event), event)


def chunk(**fields: object) -> bytes:
    return frame(
        json.dumps({"id": "c", "object": "chat.completion.chunk", "created": 1, "model": "m", **fields})
    )


def delta(finish_reason: str | None = None, **fields: str) -> bytes:
    return chunk(choices=[{"index": 0, "delta": fields, "finish_reason": finish_reason}])


REPLY = [
    b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n",
    delta(role="assistant", content="word"),
    *[delta(content=" word")] * (CHUNKS - 1),
    delta("stop"),
    chunk(choices=[], usage={"prompt_tokens": 60, "completion_tokens": CHUNKS, "total_tokens": 60 + CHUNKS}),
    frame("[DONE]") + b"0\r\n\r\n",
]


async def pace(writer: asyncio.StreamWriter) -> None:
    """A long answer, at the speed of a hosted model."""
    started = time.monotonic()
    for number, part in enumerate([*REPLY[:2], *[REPLY[2]] * (PACED_CHUNKS - 1), *REPLY[-3:]]):
        writer.write(part)
        await asyncio.sleep(started + number / CHUNKS_A_SECOND - time.monotonic())


async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while head := await reader.readuntil(b"\r\n\r\n"):
            body = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            if b'"model":"paced"' in body:
                await pace(writer)
            else:
                if asked := re.search(rb"wait=([\d.]+)", body):
                    await asyncio.sleep(float(asked[1]))
                for part in REPLY:
                    writer.write(part)
            await writer.drain()
    writer.close()


async def serve() -> None:
    server = await asyncio.start_server(answer, "127.0.0.1", 0, backlog=1000)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


@contextmanager
def running() -> Iterator[dict[str, str]]:
    """Start it in a process of its own, and give the environment that points at it."""
    with subprocess.Popen([sys.executable, __file__], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            yield {
                "OPENAI_BASE_URL": process.stdout.readline().strip(),
                "OPENAI_API_KEY": "none",
                "SWARM_MODEL": "m",
            }
        finally:
            process.kill()


if __name__ == "__main__":
    asyncio.run(serve())
