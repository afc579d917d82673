"""Schemathesis sends each route seeded requests, good and bad, and holds the replies against the OpenAPI document."""

import os
import subprocess

import pytest

from tests.installation import SWARM
from tests.serving import asking, publish, token_of
from tests.team import add_person

# Named one by one, so that no new route is sent made-up addresses or commands. Left out for that reason:
# providers, tool servers, the embedding model and alerts.
SUBJECTS = [
    *(
        "account",
        "agent-cards",
        "agent-records",
        "batches",
        "describe",
        "documents",
        "examples",
        "graphs",
        "inbox",
    ),
    *("memories", "people", "prices", "runs", "samples", "schedules", "tools", "uploads"),
]
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# For a longer search: FUZZ_OPTIONS="--max-examples 50 --seed 2 --phases coverage,fuzzing"
MORE_OPTIONS = os.environ.get("FUZZ_OPTIONS", "").split()


@pytest.mark.timeout(0 if MORE_OPTIONS else 300)
def test_every_reply_fits_the_document(installation, tmp_path):
    site = installation
    graph_file = site.write(asking())
    for _ in range(2):
        assert site.swarm("run", graph_file, "--input", "question=Tea?").returncode == 0
    site.serve("--no-worker")  # So nothing that is made up is ever run.
    run, other = site.api.get("runs/").json()["results"]
    graph_id, name = publish(site, asking(variables=[{"name": "question", "default_value": "Tea?"}]))
    schedule = site.api.post(f"graphs/{graph_id}/schedules/", json={"cron": "@yearly"}).json()
    table = {"file": ("rows.csv", b"question\nTea?\n")}
    upload = site.api.post("uploads/", files=table).json()["reference"].removeprefix("upload:")
    batch = site.api.post(f"graphs/{graph_id}/batches/", files=table).json()
    (tmp_path / "schemathesis.toml").write_text(f"""
        [parameters]
        "path.graph_id" = "{graph_id}"
        "path.run_id" = "{run["id"]}"
        "path.other_id" = "{other["id"]}"
        "path.step_id" = {site.steps(run["id"], "reply")[0]["id"]}
        "path.schedule_id" = {schedule["id"]}
        "path.batch_id" = "{batch["id"]}"
        "path.upload_id" = "{upload}"
        "path.name" = "{name}"
        "path.user_id" = {add_person(site)["id"]}
        "query.id" = "reply"
        "query.wait" = 0
        "path.suffix" = "json"
        "path.start" = "none"

        [[operations]]
        include-name = ["DELETE /api/graphs/{{graph_id}}/", "DELETE /api/graphs/{{graph_id}}/publication/"]
        parameters = {{ "path.graph_id" = "{run["graph_id"]}" }}
    """)
    options = {
        "--header": f"Authorization: Bearer {token_of(site)}",
        "--include-path-regex": f"^/(v1|api/({'|'.join(SUBJECTS)}))/(?!.*(alert|webhook))",
        "--checks": CHECKS,
        "--phases": "fuzzing",
        "--max-examples": "2",
        "--seed": "1",
        "--max-redirects": "0",
        "--request-timeout": "30",
        "--generation-database": "none",
        "--suppress-health-check": "all",
    }
    command = [SWARM.with_name("schemathesis"), "run", f"{site.url}/api/schema/?format=json", "--no-shrink"]
    command += [word for pair in options.items() for word in pair] + MORE_OPTIONS
    report = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"no_proxy": "*"}, capture_output=True, text=True
    )
    assert report.returncode == 0, report.stdout + report.stderr
    assert "Traceback" not in site.log
