"""The indexes that Django cannot declare, and that differ between the databases."""

from django.db import migrations

ADD = "INSERT INTO runs_wordindex (rowid, words) VALUES (new.id, new.words);"
REMOVE = "INSERT INTO runs_wordindex (runs_wordindex, rowid, words) VALUES ('delete', old.id, old.words);"
# The words arrive already split, so neither database may split or stem them further.
WORD_INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE runs_wordindex USING fts5(
            words, content=runs_runwords, content_rowid=id, detail=none, columnsize=0,
            tokenize="ascii tokenchars '.,'")""",
        f"CREATE TRIGGER words_added AFTER INSERT ON runs_runwords BEGIN {ADD} END",
        f"CREATE TRIGGER words_removed AFTER DELETE ON runs_runwords BEGIN {REMOVE} END",
        f"CREATE TRIGGER words_changed AFTER UPDATE ON runs_runwords BEGIN {REMOVE} {ADD} END",
    ],
    "postgresql": [
        "CREATE INDEX runs_wordindex ON runs_runwords USING gin (array_to_tsvector(string_to_array(words, ' ')))"
    ],
}


def add_word_index(apps, editor):
    for statement in WORD_INDEX[editor.connection.vendor]:
        editor.execute(statement, None)


# PostgreSQL refuses an index entry over 2,704 bytes, and a key deep inside nested tasks can be longer.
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
    dependencies = [("runs", "0001_initial")]
    operations = [migrations.RunPython(add_word_index), migrations.RunPython(index_hashes)]
