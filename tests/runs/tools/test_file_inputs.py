"""Files given for variables: what a prompt gets, what is refused, and when they are removed."""

import io
import stat
import tarfile
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from editor.graph import files
from runs.models import Run, Upload
from runs.tools import archives
from runs.tools.blobs import Blobs
from runs.tools.cleanup import sweep
from tests.graphs import graph, task
from tests.tool_use import files_of, tool_graph, upload, zipped

REPORT = [{"name": "report", "type": "file"}]


def reading(template, variables=REPORT):
    return graph(task("work", prompt_template=template), variables=variables)


def tarred(*entries):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, kind in entries:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = kind, "elsewhere"
            archive.addfile(entry, io.BytesIO())
    return buffer.getvalue()


def zipped_link():
    entry = zipfile.ZipInfo("link")
    entry.external_attr = stat.S_IFLNK << 16
    return zipped({entry: "elsewhere"})


def send(api, name, content):
    return api.post("/api/uploads/", {"file": SimpleUploadedFile(name, content)}, format="multipart")


def rehearse(api, document, **inputs):
    graph_id = api.post("/api/graphs/", {"document": document}).data["id"]
    return api.post(f"/api/graphs/{graph_id}/runs/", {"inputs": inputs, "rehearsal": True})


def test_each_kind_of_file_gives_a_prompt_something_to_go_on(site, provider):
    given = {
        "note": upload(site, "data.txt", "Grüße {{ 7*7 }}\r\n".encode("utf-16")),
        "twin": upload(site, "data.txt", b"The twin"),
        "table": upload(site, "sales.csv", b"city;total\nKiel;1,5\nBonn;2,25\n"),
        "code": upload(
            site, "code.tgz", tarred(("./app/a.py", tarfile.REGTYPE), (".git/config", tarfile.REGTYPE))
        ),
    }
    variables = [{"name": name, "type": "file"} for name in [*given, "absent"]]
    template = "{{ note }}|{{ note.path }}|{{ twin.path }}|{{ table }}|{{ code }}|{{ absent.path }}"
    run = site.finish(reading(template, variables), inputs=given)

    note, path, twin, table, code, absent = provider.calls[0].prompt.split("|")
    assert (note, path, twin, absent) == ("Grüße {{ 7*7 }}\n", "inputs/data.txt", "inputs-2/data.txt", "")
    assert table.startswith("The table at inputs/sales.csv. 2 rows, 2 columns: city")
    assert code.endswith("1 file:\napp/a.py")
    assert files_of(site, run["id"])["inputs/data.txt"][0]["read_by"] == ["work"]
    assert run["inputs"]["note"]["reference"] == given["note"]


def test_a_long_document_is_refused_unless_the_agent_can_read_it(site, provider):
    inputs = {"report": upload(site, "long.txt", b"word " * 50_000)}
    for template in ("{{ report }}", "{{ report[:100] }}", "{{ report | upper }}"):
        reply = site.api.post(f"graphs/{site.create_graph(reading(template))}/runs/", json={"inputs": inputs})
        assert (
            "more than 200,000 characters. Give a shorter file, or give the agent" in reply.json()["detail"]
        )
    site.finish(reading("{% if report %}{{ report.path }}{% endif %}"), inputs=inputs)
    reader = tool_graph(task("work", prompt_template="{{ report }}"), tools=["read_file"], variables=REPORT)
    site.finish(reader, inputs=inputs)
    assert provider.prompts[0] == "inputs/long.txt"
    assert "Read inputs/long.txt with read_file" in provider.prompts[1]


def test_the_command_line_reads_a_file_for_a_file_variable_alone(installation, provider):
    (installation.folder / "报告.txt").write_text("Sales rose.")
    file = installation.write(reading("{{ report }} {{ handle }}", [*REPORT, {"name": "handle"}]))
    done = installation.swarm("run", file, "-i", "report=@报告.txt", "-i", "handle=@报告.txt")
    assert done.stdout == "Answer to Sales rose. @报告.txt\n"
    for value, cause in [("@missing.txt", "No such file"), ("报告.txt", "NAME=@PATH")]:
        refused = installation.swarm("run", file, "-i", f"report={value}")
        assert (refused.returncode, cause in refused.stderr) == (2, True)


BAD_FILES = [
    ("a.zip", zipped({"../up": "x"}), "leads outside"),
    ("a.zip", zipped({"a\\..\\..\\up": "x"}), "leads outside"),
    ("a.tgz", tarred(("/root-file", tarfile.REGTYPE)), "leads outside"),
    ("a.zip", zipped_link(), "is a link"),
    ("a.tgz", tarred(("soft", tarfile.SYMTYPE)), "is a link"),
    ("a.tgz", tarred(("hard", tarfile.LNKTYPE)), "is a link"),
    ("a.zip", zipped({"a": "x", "a/b": "x"}), '"a" is a file'),
    ("a.zip", zipped({"a": "x", "./a": "y"}), "twice"),
    ("a.zip", zipped({"a": "x"})[:-10], "damaged"),
    ("a.tar.gz", b"plain text", "damaged"),
    ("a.txt", b"", "empty"),
    ("a.docx", zipped({"a": "x"}), "not text"),
    ("a.pdf", b"plain text", '"a.pdf" cannot be used'),
]


@pytest.mark.parametrize(("name", "content", "cause"), BAD_FILES, ids=[cause for *_, cause in BAD_FILES])
def test_a_bad_file_is_refused_with_its_cause(api, name, content, cause):
    reply = send(api, name, content)
    assert (reply.status_code, Upload.objects.count()) == (400, 0)
    assert cause in reply.data["detail"]


def test_a_bomb_is_refused(api, monkeypatch):
    assert "larger than 100 MB" in send(api, "a.zip", zipped({"zeros": bytes(101 * 2**20)})).data["detail"]
    monkeypatch.setattr(archives, "MAX_WORKSPACE_BYTES", 2**20)
    long_header = tarred(("n" * 3 * 2**20, tarfile.REGTYPE))
    assert "unpacks to more than" in send(api, "a.tgz", long_header).data["detail"]


def test_a_document_can_name_a_sample_and_no_other_file(api, tmp_path, monkeypatch):
    (tmp_path / "samples" / "app").mkdir(parents=True)
    (tmp_path / "samples" / "app" / "main.py").write_text("pass")
    private = tmp_path / "private.txt"
    private.write_text("mine")
    monkeypatch.setattr(files, "SAMPLES", tmp_path / "samples")

    def with_default(default, **keys):
        return rehearse(api, reading("{{ report }}", [{**REPORT[0], "default_value": default, **keys}]))

    assert Run.objects.get(id=with_default("sample:app").data["id"]).artifacts.get().path == "main.py"
    assert "must be a table, but" in with_default("sample:app", accept=["table"]).data["detail"]
    for default in (
        "sample:../private.txt",
        str(private),
        f"@{private}",
        send(api, "a.txt", b"x").data["reference"],
    ):
        assert with_default(default).status_code == 400
    assert rehearse(api, reading("{{ report }}"), report=f"@{private}").status_code == 400


def test_files_and_grants_are_their_owners_alone(api, outsider_api):
    reference = send(api, "a.txt", b"private").data["reference"]
    run = rehearse(api, reading("{{ report }}"), report=reference).data
    paths = [
        f"runs/{run['id']}/files/{end}?path=inputs/a.txt" for end in ("", "preview/", "download/", "diff/")
    ]
    paths += [f"graphs/{run['graph_id']}/grants/", f"uploads/{reference.removeprefix('upload:')}/"]
    for path in paths:
        assert (api.get(f"/api/{path}").status_code, outsider_api.get(f"/api/{path}").status_code) == (
            200,
            404,
        )
    assert rehearse(outsider_api, reading("{{ report }}"), report=reference).status_code == 400


def test_files_go_with_the_last_run_that_needs_them(
    api, settings, tmp_path, django_capture_on_commit_callbacks
):
    settings.MEDIA_ROOT = tmp_path

    def stored():
        return sorted(path.read_text() for path in Path(tmp_path).rglob("*") if path.is_file())

    reference = send(api, "a.txt", b"shared").data["reference"]
    send(api, "b.txt", b"unused")
    first, second = (rehearse(api, reading("{{ report }}"), report=reference).data["id"] for _ in range(2))
    Blobs(f"runs/{first}").store(b"written")
    Blobs("runs/of-no-run").store(b"stray")
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    for action, left in [
        (sweep, ["shared", "written"]),
        (Run.objects.filter(id=first).delete, ["shared"]),
        (Run.objects.filter(id=second).delete, []),
    ]:
        with django_capture_on_commit_callbacks(execute=True):
            action()
        assert stored() == left
