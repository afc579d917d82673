from xml.etree import ElementTree

import pytest

from runs.tools.registry import ToolError
from runs.tools.tables.drawing import COLOURS


@pytest.fixture
def draw(folder):
    def draw(query, kind="bar", title="销售额"):
        folder.call("chart", query=query, kind=kind, title=title, save_as="chart.svg")
        return ElementTree.parse(folder.read("chart.svg")).getroot()

    return draw


def marks(svg, tag):
    return svg.findall(f"{{*}}g[@fill='{COLOURS[0]}']/{{*}}{tag}")


def labels(svg):
    return {text.text for text in svg.findall("{*}text")}


@pytest.mark.parametrize(("kind", "length"), [("bar", "height"), ("horizontal_bar", "width")])
def test_bars_are_as_long_as_their_values_and_labels_are_text(draw, kind, length):
    svg = draw("SELECT city, sum(amount) AS 金额 FROM 'sales.csv' GROUP BY 1 ORDER BY 2", kind)
    short, long = (float(bar.get(length)) for bar in marks(svg, "rect"))
    assert long / short == pytest.approx(12.5 / 4, rel=0.01)
    assert {"销售额", "北京", "Köln", "金额", "0"} <= labels(svg)


def test_a_line_is_spaced_by_time_and_broken_at_a_gap(draw):
    days = "(1, 5), (2, 6), (5, 7), (6, NULL), (7, 1), (8, 2)"
    first, _ = marks(
        draw(f"SELECT DATE '2024-01-01' + d, v FROM (VALUES {days}) t(d, v)", "line"), "polyline"
    )
    a, b, c = (float(point.split(",")[0]) for point in first.get("points").split())
    assert (c - b) / (b - a) == pytest.approx(3, rel=0.01)


@pytest.mark.parametrize(
    "values", ["(1, 0)", "(1, -3)", "(1, 1e15), (1, 1e15 + 1)", "(0.001, 2), (2, 'inf'::DOUBLE)"]
)
def test_awkward_ranges(draw, values):
    points = marks(draw(f"FROM (VALUES {values})", "scatter"), "circle")
    assert points
    assert all(0 < float(point.get("cx")) < 760 and 0 < float(point.get("cy")) < 400 for point in points)


def test_markup_in_a_label_stays_text(draw):
    svg = draw("SELECT '<script>&' || chr(1), 1", title='"><b>')
    assert {"<script>& ", '"><b>'} <= labels(svg)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("FROM 'sales.csv'", "repeats a value"),
        ("SELECT 1, 'x'", "columns of numbers"),
        ("SELECT 1, 1 WHERE false", "no numbers"),
        ("SELECT range, 1 FROM range(61)", "at most 60 rows"),
    ],
)
def test_what_would_mislead_is_refused(draw, query, cause):
    with pytest.raises(ToolError, match=cause):
        draw(query)
