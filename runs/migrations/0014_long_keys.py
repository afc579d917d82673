"""PostgreSQL refuses an index entry over 2,704 bytes, and a key deep inside nested tasks can be longer."""

from django.db import migrations

HASHED = {
    "one_row_for_an_attempt": ("runs_step", "run_id, task_id, md5(key), attempt"),
    "one_row_for_a_part": ("runs_taskpart", "run_id, task_id, md5(key)"),
    "one_row_for_an_outcome": ("runs_outcome", "run_id, task_id, md5(key), md5(agent_id), kind, md5(judge)"),
}


def index_hashes(apps, editor):
    if editor.connection.vendor != "postgresql":
        return
    for name, (table, columns) in HASHED.items():
        editor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        editor.execute(f"CREATE UNIQUE INDEX {name} ON {table} ({columns})")
    by_agent = apps.get_model("runs", "Outcome")._meta.indexes[0].name
    editor.execute(f"DROP INDEX {by_agent}")
    editor.execute(f"CREATE INDEX {by_agent} ON runs_outcome (graph_id, created_at)")


class Migration(migrations.Migration):
    dependencies = [("runs", "0013_inspection")]
    operations = [migrations.RunPython(index_hashes)]
