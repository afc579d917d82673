import json

import pytest

from runs.tools.registry import ToolError

pytestmark = pytest.mark.django_db(transaction=True)
HITS = [{"url": f"https://site.test/{n}", "title": f"Title {n}", "content": "Extract"} for n in (1, 2)]


def add(api, site, name="search"):
    form = {"name": name, "kind": "searxng", "address": site.url, "secrets": {"X-Token": "let-me-in"}}
    return api.post("/api/tool-servers/", form, format="json")


def test_search_asks_the_server_that_staff_set(api, folder, private):
    with pytest.raises(ToolError, match="not set up"):
        folder.call("web_search", query="tea")
    private.serve(json.dumps({"results": HITS}).encode())
    assert add(api, private).status_code == 201
    assert "already" in add(api, private, "second").data["detail"]

    assert (
        folder.call("web_search", query="茶 & more", max_results=1)
        == "1. Title 1\nhttps://site.test/1\nExtract"
    )
    path, headers = private.requests[-1]
    assert (path, headers["X-Token"]) == ("/search?q=%E8%8C%B6+%26+more&format=json", "let-me-in")

    private.serve(json.dumps({"results": [], "unresponsive_engines": [["engine", "timeout"]]}).encode())
    with pytest.raises(ToolError, match="engine: timeout"):
        folder.call("web_search", query="tea")


def test_a_server_that_is_set_up_wrongly_is_explained(api, private):
    private.serve(status=403)
    assert "add json to search.formats" in add(api, private).data["detail"]
    private.serve(b"<html>")
    assert "not SearXNG's JSON" in add(api, private).data["detail"]
