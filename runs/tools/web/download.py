"""One GET, bounded in time, size and redirects."""

from collections.abc import Mapping
from dataclasses import dataclass

import aiohttp

from runs.tools.registry import ToolError
from runs.tools.web.guard import public_socket

MAX_BYTES = 10 * 2**20
MAX_REDIRECTS = 10
TIME_LIMIT_SECONDS = 30.0


@dataclass(frozen=True)
class Download:
    url: str
    media_type: str
    charset: str | None
    content: bytes


class StatusError(ToolError):
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        super().__init__(f"{response.url.host} answered {response.status} {response.reason}.")
        self.status = response.status


def new_session(seconds: float, headers: Mapping[str, str], *, public_only: bool) -> aiohttp.ClientSession:
    """Proxies in the environment are ignored: through one, the address that is checked is not the one reached."""
    connector = aiohttp.TCPConnector(
        resolver=aiohttp.ThreadedResolver(), socket_factory=public_socket if public_only else None
    )
    return aiohttp.ClientSession(
        connector=connector,
        timeout=aiohttp.ClientTimeout(total=seconds),
        headers={"User-Agent": "SwarmCanvas", **headers},
        trust_env=False,
    )


async def download(
    url: str, *, public_only: bool = True, headers: Mapping[str, str] | None = None
) -> Download:
    session = new_session(TIME_LIMIT_SECONDS, headers or {}, public_only=public_only)
    try:
        # Headers hold secrets, which must not follow a redirect to another host.
        async with (
            session,
            session.get(url, allow_redirects=not headers, max_redirects=MAX_REDIRECTS) as response,
        ):
            if response.status >= 300:
                raise StatusError(response)
            content = bytearray()
            async for chunk in response.content.iter_chunked(2**16):  # Counted after decompression.
                content += chunk
                if len(content) > MAX_BYTES:
                    raise ToolError(f"The page is larger than the limit of {MAX_BYTES // 2**20} MB.")
            return Download(str(response.url), response.content_type, response.charset, bytes(content))
    except TimeoutError:
        raise ToolError(f"The page did not arrive within {TIME_LIMIT_SECONDS:g} s.") from None
    except aiohttp.TooManyRedirects:
        raise ToolError(f"The page was still redirecting after {MAX_REDIRECTS} requests.") from None
    except aiohttp.ClientConnectorError as error:
        cause = error.os_error.strerror or error.os_error
        raise ToolError(f"{error.host} cannot be reached: {cause}.") from None
    except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError, ValueError) as error:
        raise ToolError(f"This is not a whole http:// or https:// address: {error}") from None
    except aiohttp.ClientError as error:
        raise ToolError(f"The page could not be read: {error}") from None
