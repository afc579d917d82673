"""The file tools, versions, and what leaves a workspace."""

import os
import re
import subprocess
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from runs.tools import diff
from runs.tools.blobs import Blobs
from tests.graphs import task
from tests.tool_use import GRANTED, download, files_of, script_tools, sh, told, tool_graph, use, work


def test_files_are_listed_searched_and_edited_as_they_were_saved(site, provider):
    project = {"src/a.py": "one\r\ntwo\r\ntwo\r\n", "src/b.txt": "a" * 5000 + "!\n", "logo.bin": b"two\0"}
    run_id = work(
        site,
        provider,
        use("list_files", path="src", glob="**/*.py"),
        use("grep", pattern="two$"),
        use("grep", pattern="(a+)+$"),
        use("grep", pattern="("),
        use("edit_file", path="src/a.py", old_text="two", new_text="2"),
        use("edit_file", path="/workspace/src/a.py", old_text="one\ntwo", new_text="1\n2"),
        use("read_file", path="a.py"),
        use("write_file", path="src", content=""),
        use("write_file", path="src/a.py/x", content=""),
        project=project,
    )
    listed, found, runaway, broken, ambiguous, _, lost, folder, below_file = told(provider)
    assert (listed, found) == ("src/a.py (15 bytes)", "src/a.py:2:two\nsrc/a.py:3:two")
    assert runaway == "Nothing matches."
    assert "pattern is not valid" in broken
    assert "occurs 2 times" in ambiguous
    assert 'Did you mean "src/a.py"' in lost
    assert '"src" is a folder' in folder
    assert '"src/a.py" is a file' in below_file
    assert download(site, run_id, "src/a.py").content == b"1\r\n2\r\ntwo\r\n"
    assert download(site, run_id, "src/a.py", version=1).content == b"one\r\ntwo\r\ntwo\r\n"


def test_a_long_file_is_read_whole_a_page_at_a_time(site, provider):
    text = "short\n" + "x" * 40_000 + "\nend"
    pages = [
        use("read_file", path="a", **start) for start in ({}, {"line": 2}, {"line": 2, "column": 29_701})
    ]
    work(site, provider, pages, project={"a": text})
    first, second, _ = told(provider)
    assert first.endswith("read from line=2.]")
    assert second.endswith("read from line=2 and column=29701.]")
    assert "".join(re.sub(r"\n\[.*\]$", "", page) for page in told(provider)) == text


def test_file_tools_stay_inside_the_workspace_links_included(site, provider, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hunter2")
    paths = [str(secret), "../../../secret.key", "a/../../x", "link", "folder/secret"]
    reads = [use("read_file", path=path) for path in paths]
    writes = [use("write_file", path=path, content="spoilt") for path in paths]
    links = sh(f"ln -s {secret} link; ln -s {tmp_path} folder")
    run_id = work(site, provider, links, reads + writes, use("grep", pattern="hunter"))

    _, *refusals, searched = told(provider)
    assert all(re.search("^Error: .*(outside the workspace|is a link)", text) for text in refusals), refusals
    assert (searched, secret.read_text()) == ("Nothing matches.", "hunter2")
    assert download(site, run_id, "link").text == str(secret)


def test_parallel_edits_all_land_and_each_task_records_what_it_read(site, provider):
    names = [f"t{n}" for n in range(8)]
    edits = {name: [use("edit_file", path="list", old_text=name, new_text=name.upper())] for name in names}
    start = [use("write_file", path="list", content=" ".join(names))]
    script_tools(provider, start=start, last=[sh("cat list")], **edits)
    tasks = [task("start"), *(task(name, "start") for name in names), task("last", *names)]
    run = site.finish(tool_graph(*tasks, max_concurrency=8), grants=GRANTED)

    versions = files_of(site, run["id"])["list"]
    assert download(site, run["id"], "list").text == " ".join(names).upper()
    writers = [version["task_id"] for version in versions]
    assert [version["read_by"] for version in versions] == [[name] for name in [*writers[1:], "last"]]


def test_a_command_never_overwrites_what_changed_while_it_ran(site, provider):
    slow = [sh("sleep 1.5; echo slow > shared; echo mine > own")]
    script_tools(provider, slow=slow, quick=[sh("sleep 0.3; echo quick > shared")])
    run = site.finish(tool_graph(task("slow"), task("quick")), grants=GRANTED)
    assert '"shared" was not kept, because task "quick" changed' in told(provider, "slow")[0]
    assert [download(site, run["id"], path).text for path in ("shared", "own")] == ["quick\n", "mine\n"]


def test_git_applies_the_diff(site, provider, tmp_path):
    project = {"keep": "same\n", "gone": "x\n", "no end": "a\nb", "crlf": "a\r\nb\r\n", "run.sh": "ls\n"}
    project |= {
        "data.bin": b"\0\1",
        "was/folder": "x",
        "was-file": "x",
        "long": "".join(f"{n}\n" for n in range(20_000)),
    }
    command = (
        "rm -r gone was was-file; echo > was; mkdir was-file; echo > was-file/in; echo c >> 'no end'; chmod +x run.sh;"
        "sed -i s/b/c/ crlf; head -c 300 /dev/zero >> data.bin; touch empty; echo 新 > '说 \"明\".md'; ln -s keep link;"
        "sed -i '5s/^/x/;19000s/^/x/' long"
    )
    run_id = work(site, provider, sh(command), project=project)

    def laid_out(name):
        for path, content in project.items():
            (tmp_path / name / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name / path).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    patched, expected = laid_out("patched"), laid_out("expected")
    subprocess.run(
        ["git", "apply"], input=site.api.get(f"runs/{run_id}/files/diff/").content, cwd=patched, check=True
    )
    subprocess.run(command, shell=True, cwd=expected, check=True)
    subprocess.run(["diff", "-r", "--no-dereference", patched, expected], check=True)
    assert os.access(patched / "run.sh", os.X_OK)


TEXTS = st.lists(
    st.sampled_from([b"a\n", b"b\n", b"\n", b"c", b"\r\n", b"-- x\n", b"\xff\n"]), max_size=30
).map(b"".join)


@given(TEXTS, TEXTS)
@settings(max_examples=80)
def test_git_applies_the_patch_between_any_two_texts(tmp_path_factory, before, after):
    file = tmp_path_factory.mktemp("patch") / "file"
    file.write_bytes(before)
    old, new = (SimpleNamespace(**Blobs("patches").store(text)._asdict()) for text in (before, after))
    if before != after:
        subprocess.run(["git", "apply"], input=diff.patch("file", old, new), cwd=file.parent, check=True)
    assert file.read_bytes() == after


def test_no_download_can_run_as_a_page_or_a_formula(site, provider):
    run_id = work(
        site, provider, project={"a.html": "<script>1</script>", "a.svg": "<svg/>", "a.csv": "n\n=1+1\n-2\n"}
    )
    for path, content_type in [("a.html", "application/octet-stream"), ("a.svg", "image/svg+xml")]:
        headers = download(site, run_id, path).headers
        assert (headers["content-type"], headers["content-disposition"][:10]) == (content_type, "attachment")
        assert {"sandbox", "default-src 'none'"} <= set(headers["content-security-policy"].split("; "))
    assert download(site, run_id, "a.csv").text == "n\n'=1+1\n-2\n"
    assert download(site, run_id, "a.csv", exact="true").text == "n\n=1+1\n-2\n"
