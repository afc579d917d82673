import socket

import pytest

from editor.graph.loading import parse_document
from runs.llm.endpoint import ProviderSetupError
from runs.llm.pinning import pin_models
from runs.models import Provider
from tests.graphs import chain

KEY = "sk-very-secret-value"


def add(api, name="local", **fields):
    form = {"name": name, "base_url": "http://127.0.0.1:9/v1", "default_model": "m", "api_key": KEY, **fields}
    return api.post("/api/providers/", form)


def test_a_key_is_encrypted_and_never_returned(api, provider):
    created = add(api, base_url=provider.url)
    assert (created.status_code, created.data["has_key"]) == (201, True)
    api.patch("/api/providers/local/", {"default_model": "other"})
    assert KEY not in str([created.data, api.get("/api/providers/").data, list(Provider.objects.values())])
    assert (provider.calls, provider.model_lists) == ([], 0)

    provider.key = KEY
    assert api.post("/api/providers/models/", {"name": "local"}).data == {
        "models": ["scripted", "scripted-large"]
    }
    assert api.post("/api/providers/test/", {"name": "local"}).data["detail"] == "other answered."


@pytest.mark.parametrize(("method", "path"), [("patch", "local"), ("post", "test"), ("post", "models")])
def test_a_saved_key_is_never_sent_to_a_new_address(api, provider, method, path):
    add(api)
    reply = getattr(api, method)(f"/api/providers/{path}/", {"name": "local", "base_url": provider.url})
    assert (reply.status_code, provider.calls, provider.model_lists) == (400, [], 0)
    assert "enter the key again" in reply.data["detail"]


def test_the_environments_secrets_do_not_reach_another_provider(api, provider, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(name, "private-value")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Proxy-Key: private-value")
    api.post("/api/providers/test/", {"base_url": provider.url, "default_model": "m"})
    [call] = provider.calls
    assert "private-value" not in str(call.headers)


def test_a_provider_that_is_down_is_named(api):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        reply = api.post("/api/providers/test/", {"base_url": url, "default_model": "m"})
    assert f"at {url} could not be reached" in reply.data["detail"]


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"base_url": "api.example.com/v1"}, "base_url", "whole URL"),
        ({"base_url": "https://<resource>.example.com/v1"}, "base_url", "whole URL"),
        ({"base_url": "https://me:secret@example.com/v1"}, "base_url", "password"),
        ({"base_url": "https://example.com/v1/chat/completions"}, "base_url", "stop before"),
        ({"api_key": "sk-…abc"}, "api_key", "outside ASCII"),
        ({"name": "a:b"}, "name", "letters"),
        ({"name": "environment"}, "name", "taken"),
    ],
)
def test_a_faulty_form_names_its_field(api, fields, field, cause):
    [problem] = add(api, **fields).data["problems"]
    assert (problem["field"], Provider.objects.count()) == (field, 0)
    assert cause in problem["message"]


def test_only_staff_change_or_contact_providers(api, outsider_api, client):
    add(api)
    assert outsider_api.get("/api/providers/").status_code == 200
    assert client.get("/api/providers/").status_code == 401
    for method, path in [
        ("post", ""),
        ("patch", "local/"),
        ("delete", "local/"),
        ("post", "test/"),
        ("post", "models/"),
    ]:
        assert getattr(outsider_api, method)(f"/api/providers/{path}", {"name": "local"}).status_code == 403


def pinned(model):
    pin = pin_models(parse_document(chain(1, agents=[{"id": "writer", "model": model}])), rehearsal=False)[
        "writer"
    ]
    return pin["provider"], pin["model"]


def test_which_provider_and_model_an_agent_gets(api, monkeypatch):
    with pytest.raises(ProviderSetupError, match="OPENAI_BASE_URL, OPENAI_API_KEY and SWARM_MODEL"):
        pinned("")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(ProviderSetupError, match="Set SWARM_MODEL"):
        pinned("")
    add(api, "first")
    add(api, "second", is_default=True)
    assert pinned("") == ("second", "m")
    assert pinned("llama3:8b") == ("second", "llama3:8b")
    assert pinned("first:llama3:8b") == ("first", "llama3:8b")
    monkeypatch.setenv("SWARM_MODEL", "chosen")
    assert pinned("") == ("environment", "chosen")
