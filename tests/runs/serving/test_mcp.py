import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.graphs import graph
from tests.provider import Reply
from tests.serving import QUESTION, asking, publish


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_published_graph_is_a_tool(site, provider, mode):
    tone = {"name": "tone", "type": "choice", "choices": ["dry", "warm"], "default_value": "dry"}
    _, name = publish(site, asking(description="Answers a question.", variables=[QUESTION, tone]))
    _, approval = publish(site, graph({"id": "ask", "type": "APPROVAL", "prompt_template": "Go?"}))
    headers, reports = {"Authorization": site.api.headers["Authorization"]}, []

    async def note(progress, total, message):
        reports.append(message)

    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=30) as http,
        Client(streamable_http_client(f"{site.url}/mcp", http_client=http), mode=mode) as client,
    ):
        [tool] = [each for each in (await client.list_tools()).tools if each.name == name]
        assert (tool.description, tool.input_schema["required"]) == ("Answers a question.", ["question"])
        assert tool.input_schema["properties"]["tone"] == {
            "type": "string",
            "enum": ["dry", "warm"],
            "default": "dry",
        }
        result = await client.call_tool(name, {"question": "Tea?"}, progress_callback=note)
        assert (result.is_error, result.content[0].text) == (False, "Answer to Tea?")
        assert result.meta["swarm"]["run_id"] in reports[0]

        provider.script = lambda _: Reply(status=400)
        for tool, arguments, words in [
            (name, {}, "is required"),
            (name, {"question": "Tea?"}, "scripted failure"),
            (approval, {}, "waits for a person"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert result.is_error
            assert words in result.content[0].text
        with pytest.raises(MCPError, match="No graph that you may run"):
            await client.call_tool("unpublished", {})


def test_it_takes_a_token_and_no_session(api):
    assert api.post("/mcp", {}).status_code == 401
