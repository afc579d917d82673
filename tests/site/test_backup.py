"""Backups, restores, upgrades and retention. Each release's data set is the backup that they start from."""

import json
import sqlite3
import threading
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from editor.graph.loading import parse_document
from editor.graph.problems import UserError
from editor.models import Graph
from runs.models import Batch, BatchRow, Run, Variant
from runs.starting import plan_run, queue_run
from runs.tools.blobs import Blobs
from runs.tools.cleanup import sweep
from swarm_site.backup.archive import DATABASE, KEY, MANIFEST, Backup, writing
from tests import services
from tests.data_sets.write import FOLDER, PROVIDER_KEY
from tests.graphs import chain
from tests.installation import Installation, statuses, wait_until
from tests.provider import Reply
from tests.team import sign_in, visitor

DATA_SETS = sorted(FOLDER.glob("*.zip"))
NEWEST = DATA_SETS[-1]


@pytest.fixture
def fresh(tmp_path, provider):
    """Makes installations on SQLite, unless they are given a database."""
    made = []

    def fresh(**environment):
        (folder := tmp_path / str(len(made))).mkdir()
        made.append(Installation(folder, provider.environment | environment))
        return made[-1]

    yield fresh
    for installation in made:
        installation.close()


def succeed(site, *arguments):
    done = site.swarm(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def as_far_as(then, now):
    """A later release may add fields to a reply."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then.keys() & now.keys()}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def check_whole(site, data_set):
    """Returns the id of the run that waits."""
    facts, *replies = map(json.loads, data_set.with_suffix(".jsonl").read_bytes().splitlines())
    site.api = visitor(site)
    site.api.headers["Authorization"] = facts["authorization"]
    for path, then in replies:
        assert as_far_as(then, site.api.get(path).json()) == then, path
    return facts["waiting"]


def check_it_goes_on(site, provider, waiting):
    member = sign_in(site, "member")
    member.post(f"runs/{waiting}/resume/", json={"use_current_models": True}).raise_for_status()
    [question] = member.get("inbox/").json()["questions"]
    member.post(
        f"runs/{waiting}/steps/{question['step_id']}/answer/", json={"option": "approve"}
    ).raise_for_status()
    site.wait_for_run(waiting, "completed")
    assert [call.prompt.split()[0] for call in provider.calls] == ["send"]
    # The saved key is sent only to the saved address, so an export shows that it can be read: it is masked.
    provider.script = lambda call: PROVIDER_KEY
    leaky = site.finish(chain(1))
    assert (leaky["output"], PROVIDER_KEY in site.api.get(f"runs/{leaky['id']}/export.md").text) == (
        PROVIDER_KEY,
        False,
    )
    assert "Traceback" not in site.log


def rows_in(path):
    with closing(sqlite3.connect(path)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        ours = [name for name in tables if name.startswith(("editor_", "runs_")) and "wordindex" not in name]
        return {name: database.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ours}


@pytest.mark.parametrize("data_set", DATA_SETS, ids=lambda path: path.stem)
def test_every_releases_data_opens_whole_after_an_upgrade(fresh, provider, data_set):
    """The zip's contents are a data folder as that release left it."""
    site = fresh()
    zipfile.ZipFile(data_set).extractall(home := site.folder / "home")
    before = rows_in(home / DATABASE)
    succeed(site, "runs")
    assert as_far_as(before, rows_in(home / DATABASE)) == before
    check_it_goes_on(site, provider, check_whole(site.serve(), data_set))


def test_a_backup_is_made_and_restored_while_the_server_runs(fresh, provider):
    site = fresh()
    succeed(site, "restore", NEWEST)
    assert (site.folder / "home" / KEY).read_text() == Backup(NEWEST).key
    check_whole(site.serve(), NEWEST)
    release = threading.Event()
    provider.script = lambda call: Reply("one two", hold=release if call.prompt.startswith("t1") else None)
    going = site.start_run(chain(3))
    wait_until(lambda: len(provider.calls) == 2)
    made = site.folder / succeed(site, "backup").stdout.strip()
    assert made.stat().st_mode & 0o077 == 0
    assert "Runs are going" in site.swarm("restore", made, "--replace").stderr
    release.set()
    site.wait_for_run(going, "completed")
    later = site.create_graph(chain(1))

    refused = site.swarm("restore", made)
    assert (refused.returncode, site.api.get(f"graphs/{later}/").status_code) == (2, 200)
    succeed(site, "restore", made, "--replace")
    assert site.api.get(f"graphs/{later}/").status_code == 404
    run = site.run(going)
    assert (run["status"], statuses(run)) == ("paused", {"t0": "completed", "t1": "pending", "t2": "pending"})
    site.steer(going, "resume").raise_for_status()
    site.wait_for_run(going, "completed")
    assert [call.prompt.split()[0] for call in provider.calls] == ["t0", "t1", "t2", "t1", "t2"]
    assert "Traceback" not in site.log

    site.kill()
    [kept] = (site.folder / "home/backups").glob("before-restore-*.zip")
    for path in (site.folder / "home").glob(f"{DATABASE}*"):
        path.write_bytes(b"ruined" * 1000)
    assert "swarm restore --replace" in site.swarm("doctor").stdout
    succeed(site, "restore", kept, "--replace")
    with closing(sqlite3.connect(site.folder / "home" / DATABASE)) as database:
        assert (later.replace("-", ""),) in database.execute("SELECT id FROM editor_graph").fetchall()


def test_an_installation_moves_to_postgresql_under_another_key_and_back(fresh, provider, postgres):
    site = fresh(SWARM_DATABASE_URL=postgres.new_database(), SWARM_SECRET_KEY=services.SECRET_KEY)
    succeed(site, "restore", NEWEST)
    waiting = check_whole(site.serve(), NEWEST)
    succeed(site, "backup", "moved.zip")
    check_it_goes_on(site, provider, waiting)
    succeed(back := fresh(), "restore", site.folder / "moved.zip")
    check_whole(back.serve(), NEWEST)


def test_sqlite_is_backed_up_before_a_migration_and_a_later_backup_is_refused(fresh, tmp_path):
    site = fresh()
    zipfile.ZipFile(NEWEST).extractall(home := site.folder / "home")
    with closing(sqlite3.connect(home / DATABASE)) as database:
        database.executescript(
            "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'"
        )
    before = rows_in(home / DATABASE)
    assert "first backed up" in succeed(site, "runs").stderr
    [kept] = (home / "backups").iterdir()
    copy = Path(zipfile.ZipFile(kept).extract(DATABASE, tmp_path))
    assert rows_in(copy) == before

    with closing(sqlite3.connect(copy)) as database, database:
        assert not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'django_session'").fetchall()
        database.execute("INSERT INTO django_migrations VALUES (9999, 'runs', '9999_later', '2099-01-01')")
    with writing(tmp_path / "later.zip") as writer, copy.open("rb") as file:
        writer.add(DATABASE, file)
        writer.add(KEY, Backup(kept).open(KEY))
    refused = site.swarm("restore", tmp_path / "later.zip", "--replace")
    assert (refused.returncode, list((home / "backups").iterdir())) == (2, [kept])
    assert "runs.9999_later" in refused.stderr


def test_a_damaged_or_foreign_file_is_refused_with_its_cause(tmp_path):
    whole, path = NEWEST.read_bytes(), tmp_path / "given.zip"
    with zipfile.ZipFile(NEWEST) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    stored = next(name for name in parts if name.startswith("files/"))
    manifest = json.loads(parts[MANIFEST])

    def given(content):
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            with zipfile.ZipFile(path, "w") as archive:
                for name, data in content.items():
                    archive.writestr(name, data)
        return Backup(path)

    for cause, content in [
        ("it is empty", b""),
        ("not a zip file", b"name: a graph"),
        ("a bare database", parts[DATABASE]),
        ("cut short", whole[: len(whole) // 2]),
        ("is damaged", whole[:2000] + b"\xff" * 8 + whole[2008:]),
        (f"no {MANIFEST}", {"report.txt": b"text"}),
        ("is missing", {name: data for name, data in parts.items() if name != stored}),
        ("not as it was written", parts | {stored: b"edited"}),
        ("does not describe", parts | {MANIFEST: b"[]"}),
        ("does not describe", parts | {MANIFEST: json.dumps(manifest | {"parts": {"files/../x": ""}})}),
        ("later release", parts | {MANIFEST: json.dumps(manifest | {"format_version": 2})}),
    ]:
        with pytest.raises(UserError, match=cause):
            given(content)
    rezipped = {f"My backup/{name}": data for name, data in parts.items()} | {f"__MACOSX/._{MANIFEST}": b""}
    assert given(rezipped).files == Backup(NEWEST).files


def test_retention_is_opt_in_and_spares_what_is_still_needed(
    owner, settings, django_capture_on_commit_callbacks
):
    document, now = parse_document(chain(1)), timezone.now()
    version = Graph.objects.add(owner, document).snapshot()

    def run(ended_days_ago, **fields):
        made = plan_run(document, {}, rehearsal=True, token_budget=None)
        ended = now - timedelta(days=ended_days_ago) if ended_days_ago else None
        vars(made).update(created_at=now - timedelta(days=99), finished_at=ended, **fields)
        queue_run(made, document, version, owner)
        return made

    def batch(*runs):
        fields = {"columns": [], "row_count": 2, "parallel": 1, "created_at": now - timedelta(days=99)}
        made = Batch.objects.create(graph=version.graph, status="completed", **fields)
        variant = Variant.objects.create(batch=made, version=version, agent_models={}, checks=[])
        for each in runs:
            BatchRow.objects.create(batch=made, variant=variant, run=each, line=1, inputs={}, cells=[])
        return made

    old, source, retried = run(31), run(50), [run(40), run(2)]
    kept = {source, run(29), run(None, source_id=source.id), *retried}
    batch(run(40), run(41))
    kept_batch, blob = batch(*retried), Blobs(f"runs/{old.id}").store(b"made").blob
    sweep()
    assert Run.objects.count() == 8
    settings.SWARM_KEEP_RUNS_DAYS = 30
    with django_capture_on_commit_callbacks(execute=True):
        sweep()
    assert (set(Run.objects.all()), list(Batch.objects.all())) == (kept, [kept_batch])
    assert not default_storage.exists(blob)
