import threading

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.graphs import graph
from tests.provider import Reply
from tests.serving import QUESTION, asking, publish
from tests.team import add_person, share, sign_in, visitor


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


def test_tools_and_models_need_access_to_run_and_a_revoked_token_ends_a_stream(site, provider):
    (graph_id, name), person = publish(site, asking()), add_person(site)["name"]
    browser, client = sign_in(site, person), visitor(site)
    token = browser.post("account/tokens/", json={"name": "script"}).json()["token"]
    client.headers |= {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    chat = {"model": name, "messages": [{"role": "user", "content": "Tea?"}]}

    def ask(method, **params):
        return client.post(
            f"{site.url}/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        ).text

    for access, status, words in [
        (None, 404, "No graph"),
        ("view", 403, "ask owner"),
        ("run", 200, "Answer to Tea?"),
    ]:
        share(site, graph_id, person, access)
        assert client.post(f"{site.url}/v1/chat/completions", json=chat).status_code == status
        assert words in ask("tools/call", name=name, arguments={"question": "Tea?"})
        assert (
            (name in ask("tools/list"))
            == (name in client.get(f"{site.url}/v1/models").text)
            == (status == 200)
        )

    provider.script = lambda _: Reply("Never ends", hold=threading.Event())
    with client.stream("POST", f"{site.url}/v1/chat/completions", json=chat | {"stream": True}) as stream:
        browser.delete(f"account/tokens/{token[:15]}/").raise_for_status()
        assert b"no longer see" in stream.read()
