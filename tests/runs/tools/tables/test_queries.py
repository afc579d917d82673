import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from runs.tools.isolation import parent
from runs.tools.registry import ToolError
from tests.installation import wait_until

ENDLESS = "SELECT sum(hash(range)) FROM range(1000000000000)"


def test_profile(folder):
    folder.write("t.csv", "city,n,day\na,1,2024-01-02\na,1,2024-01-02\nb,,2024-03-04\nb,7,\n")
    text = folder.call("table_profile", path="t.csv")
    assert "4 rows, 3 columns. Exact repeats of an earlier row: 1." in text
    assert "| n | BIGINT | 1 | 2 | 1 | 7 | 3 | 1 |" in text
    assert "| day | DATE | 1 | 2 | 2024-01-02 | 2024-03-04 |" in text
    assert "'a' (2), 'b' (2)" in text


@pytest.mark.parametrize("path", ["out/by city's.parquet", "out/totals.CSV"])
def test_a_saved_result_is_whole_and_can_be_queried(folder, path):
    query = "SELECT city, sum(amount) AS total FROM 'sales.csv' GROUP BY 1 ORDER BY 2 DESC; -- it's by city"
    text = folder.call("sql", query=query, save_as=path, max_rows=1)
    assert "| 北京 | 12.5 |\n\n2 rows, of which the first 1 are shown." in text
    assert "| Köln | -4 |" in folder.call("sql", query=f'FROM "{path}"')


def test_a_result_carries_the_notes_of_its_tables(folder):
    folder.write("t.csv", "k;v\na;1.234\n")
    assert 'Note: t.csv: Column "v" was left as text' in folder.call(
        "sql", query="SELECT max(v) FROM 't.csv'"
    )


def test_any_type_can_be_shown(folder):
    query = "SELECT TIMESTAMPTZ '2024-01-01 00:00+02' a, [1] a, 0.1::DOUBLE + 0.2, 'x|\ny', repeat('z', 9999), NULL"
    text = folder.call("sql", query=query)
    assert f"| 2023-12-31 22:00:00+00 | [1] | 0.3 | x\\| y | {'z' * 500}… (cut) | NULL |" in text


@pytest.mark.parametrize(
    "query",
    [
        "FROM read_text('{outside}')",
        "FROM read_csv('{outside}')",
        "FROM '{outside}'",
        "FROM glob('{folder}/*')",
        "FROM read_blob('0.parquet/../../{outside}'), 'sales.csv'",
        "COPY (SELECT 1) TO '{folder}/new.txt'",
        "ATTACH '{folder}/new.db'",
        "SET enable_external_access = true",
        "SELECT 1; CREATE TABLE t (a INT)",
        "LOAD httpfs",
    ],
)
def test_a_query_reaches_nothing_but_the_runs_tables(folder, tmp_path_factory, query):
    outside = tmp_path_factory.mktemp("outside") / "private.csv"
    outside.write_text("secret\n1\n")
    with pytest.raises(ToolError, match=r"only the run's tables|one SELECT|no file"):
        folder.call("sql", query=query.format(outside=outside, folder=outside.parent))
    assert list(outside.parent.iterdir()) == [outside]


def test_extensions_are_never_downloaded(folder):
    names = ["autoinstall_known_extensions", "autoload_known_extensions", "enable_external_access"]
    query = f"SELECT list(value) FROM duckdb_settings() WHERE name IN {names}"
    assert "[false, false, false]" in folder.call("sql", query=query)


def test_a_mistake_comes_back_in_the_databases_words(folder):
    with pytest.raises(ToolError, match=r'(?s)"amont" not found.*amount'):
        folder.call("sql", query="SELECT amont FROM 'sales.csv'")


def test_the_time_limit(folder, monkeypatch):
    monkeypatch.setattr(parent, "TIME_LIMIT_SECONDS", 0.5)
    with pytest.raises(ToolError, match=r"time limit of 0\.5 s"):
        folder.call("sql", query=ENDLESS)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux bounds a process's memory.")
def test_the_memory_limit(folder):
    with pytest.raises(ToolError, match="memory"):
        folder.call("sql", query="SELECT length(repeat('x', 3000000000))")


def test_cancel_ends_a_query_and_the_next_one_works(folder):
    with ThreadPoolExecutor() as pool:
        call = pool.submit(folder.call, "sql", query=ENDLESS)
        wait_until(lambda: folder.interrupts)[0]()
        assert isinstance(call.exception(timeout=10), ToolError)
    assert "| 3 |" in folder.call("sql", query="SELECT count(*) FROM 'sales.csv'")
