"""Asks a SearXNG server. Staff choose it, so it may be on a private network."""

from urllib.parse import urlencode

from pydantic import BaseModel, ValidationError

from runs.models import ToolServer
from runs.tools.registry import ToolError
from runs.tools.web.download import StatusError, download


class Hit(BaseModel):
    url: str = ""
    title: str = ""
    content: str | None = None


class Results(BaseModel):
    results: list[Hit]
    unresponsive_engines: list[list[str]] = []


async def search(server: ToolServer, query: str) -> Results:
    url = f"{server.address.rstrip('/').removesuffix('/search')}/search?{urlencode({'q': query, 'format': 'json'})}"
    try:
        page = await download(url, public_only=False, headers=server.secrets())
        return Results.model_validate_json(page.content)
    except StatusError as error:
        hint = " In its settings.yml, add json to search.formats." * (error.status == 403)
        raise ToolError(f"The search server failed: {error}{hint}") from None
    except ValidationError:
        raise ToolError("The search server's reply is not SearXNG's JSON. Check its address.") from None
