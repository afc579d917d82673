import shlex
import sys

import pytest

from runs.models import ToolServer
from runs.tools import catalog
from runs.tools.mcp.connection import list_tools
from tests.mcp_server import COMMAND, TOKEN, TOOLS

URL = "/api/tool-servers/"


def post(api, form, path=""):
    return api.post(URL + path, form, format="json")


def test_saving_takes_every_page_of_tools_and_offers_them_to_graphs(api, http_form):
    assert catalog.resolve(["remote/*"]) == {}
    assert [tool["name"] for tool in post(api, http_form, "test/").data["tools"]] == TOOLS
    assert not ToolServer.objects.exists()

    assert post(api, http_form).status_code == 201
    tools = catalog.resolve(["remote/*"])
    assert list(tools) == [f"remote/{name}" for name in TOOLS]
    assert [tool.name for tool in tools.values() if not tool.side_effects] == ["remote/add"]
    assert all(tool.needs_grant for tool in tools.values())
    assert "taken" in post(api, http_form).data["detail"]


def test_secrets_are_write_only_and_stay_with_their_address(api, http_form):
    saved = post(api, http_form).data
    assert TOKEN not in f"{saved}{api.get(URL).content}{ToolServer.objects.values().get()}"
    assert saved["secret_names"] == ["Authorization"]

    kept = http_form | {"name": "renamed", "secrets": {"Authorization": None}}
    assert api.put(f"{URL}{saved['id']}/", kept, format="json").data["name"] == "renamed"
    moved = kept | {"id": saved["id"], "address": http_form["address"] + "/other"}
    assert "enter Authorization again" in post(api, moved, "test/").data["detail"]
    assert api.delete(f"{URL}{saved['id']}/").status_code == 204
    assert api.get(URL).data == []


def test_only_staff_see_or_set_up_servers(api, outsider_api, http_form):
    path = f"{URL}{post(api, http_form).data['id']}/"
    replies = [outsider_api.get(URL), outsider_api.put(path), outsider_api.delete(path)]
    replies += [post(outsider_api, http_form), post(outsider_api, http_form, "test/")]
    assert [reply.status_code for reply in replies] == [403] * 5


COMPLAINS = shlex.join([sys.executable, "-c", "import os; exit('Bad key ' + os.environ['KEY'])"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"secrets": {}}, "401 Unauthorized"),
        ({"secrets": {"Authorization": "a\nb"}}, "a header cannot hold"),
        ({"name": "a/b"}, "letters, digits"),
        ({"address": "mcp.test"}, "whole URL"),
        ({"kind": "stdio", "address": "'unclosed"}, "No closing quotation"),
        ({"kind": "stdio", "address": "no-such-program"}, "no-such-program"),
        ({"kind": "stdio", "address": COMPLAINS, "secrets": {"KEY": TOKEN}}, "It said: Bad key [secret]"),
    ],
)
def test_a_server_that_does_not_work_is_explained_and_not_saved(api, http_form, change, cause):
    reply = post(api, http_form | change)
    assert reply.status_code == 400
    assert cause in reply.data["detail"]
    assert not ToolServer.objects.exists()


async def test_a_tool_with_no_arguments_still_lists_properties_as_openai_requires():
    tools = await list_tools(ToolServer(name="example", kind="stdio", address=COMMAND))
    assert {tool["name"]: tool["schema"] for tool in tools}["count"] == {"type": "object", "properties": {}}
