import csv
import json
from decimal import Decimal
from pathlib import Path

import editor
from tests.data_report import script
from tests.installation import task_of

EXAMPLE = Path(editor.__file__).parent / "examples/data-report.yaml"
SAMPLE = EXAMPLE.parent / "samples/synthetic-orders.csv"


def revenue():
    """Worked out without the tools."""
    orders = {row["order_id"]: row for row in csv.DictReader(SAMPLE.read_text().splitlines()[2:])}
    return sum(Decimal(order["revenue"] or 0) for order in orders.values())


def test_a_german_export_gives_the_right_total_and_an_invented_figure_fails_the_check(
    installation, provider, tmp_path
):
    export = tmp_path / "synthetic-orders.csv"
    export.write_text(SAMPLE.read_text().replace(",", ";").replace(".", ","), encoding="utf-16")
    report = f"Revenue was ${revenue():,.0f}, or {revenue() / 1000:.1f}k. It grew by 987.65%."
    provider.script = script(report)

    done = installation.swarm("run", EXAMPLE, "--input", f"table=@{export}", "--json")
    assert done.returncode == 1, done.stderr
    assert f"| {revenue()} |" in provider.calls[-1].prompt
    assert "tools" not in provider.calls[-1].body
    assert task_of(json.loads(done.stdout), "Numbers")["error"] == "No source gives these numbers: 987.65%"


def test_it_rehearses_with_no_input_and_no_model(installation, provider):
    done = installation.swarm("run", EXAMPLE, "--rehearse")
    assert (done.returncode, provider.calls) == (0, []), done.stderr
