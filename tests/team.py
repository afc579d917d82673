"""People on a real server."""

import uuid

import httpx2

PASSWORD = "correct horse battery"


def add_person(site, name="", **keys):
    name = name or f"person-{uuid.uuid4().hex[:8]}"
    return (
        site.api.post("people/", json={"name": name, "password": PASSWORD, **keys}).raise_for_status().json()
    )


def try_password(client, name, password=PASSWORD, **headers):
    origin = str(client.base_url).removesuffix("/api/")
    client.get(f"{origin}/login/")
    form = {"name": name, "password": password, "csrfmiddlewaretoken": client.cookies["swarm_csrf"]}
    reply = client.post(f"{origin}/login/", data=form, headers=headers)
    client.headers["X-CSRFToken"] = client.cookies["swarm_csrf"]
    return reply


def visitor(site):
    return httpx2.Client(base_url=f"{site.url}/api/", timeout=30, trust_env=False)


def sign_in(site, name):
    client = visitor(site)
    assert try_password(client, name).status_code == 302
    return client


def share(site, graph_id, name, access):
    site.api.post(f"graphs/{graph_id}/shares/", json={"user": name, "access": access}).raise_for_status()
