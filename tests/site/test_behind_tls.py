import os
import subprocess
import sys

import httpx2

from tests.services import free_port

PUBLIC_URL = "https://swarm.example.test:8443"


def test_behind_a_tls_proxy_djangos_checks_are_clean_and_cookies_are_secure(installation):
    installation.environment["SWARM_PUBLIC_URL"] = PUBLIC_URL
    check = ["check", "--deploy", "--fail-level", "WARNING", "--settings", "swarm_site.settings"]
    subprocess.run(
        [sys.executable, "-m", "django", *check], env=os.environ | installation.environment, check=True
    )

    port = free_port()
    link = (
        installation.spawn("serve", "--no-browser", "--no-worker", "--port", port).stdout.readline().strip()
    )
    with httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as direct:
        assert direct.get("/healthz").status_code == 200
        assert direct.get("/runs/").headers["Location"] == f"{PUBLIC_URL}/runs/"
        as_proxied = {"Host": "swarm.example.test:8443", "X-Forwarded-Proto": "https"}
        signed_in = direct.get(link.removeprefix(PUBLIC_URL), headers=as_proxied)
    assert (signed_in.status_code, signed_in.headers["Location"]) == (302, "/")
    assert {cookie.name: cookie.secure for cookie in signed_in.cookies.jar} == {
        "swarm_session": True,
        "swarm_csrf": True,
    }
