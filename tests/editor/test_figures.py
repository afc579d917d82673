from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editor.graph.output_schemas import parse_json
from editor.graph.templates.compiler import compile_template
from editor.graph.templates.errors import TemplateError
from editor.graph.templates.sandbox import FUNCTIONS
from editor.graph.templates.values import Answer


def unsupported(report, source):
    template = compile_template("{{ unsupported_numbers(report, source) }}")
    return parse_json(template.render({**FUNCTIONS, "report": report, "source": source}))


# ruff: noqa: E501
# A source, spellings that it supports, and spellings that it does not.
CASES = [
    ("1234567.891", "1,234,567.89|1.234.567,9|1 234 568|1'234'568|12,34,568|$1.2M|1.23 million|123万|1,2 Mio|1.2e6|USD1,200,000", "1,234,567.88|1.3 million|1.2 billion|124万|1,000,000|1.2k"),
    ("1.234,5 €", "1234.5|1.2k|€1,235|１２３４.５", "1.2|234.5|1,230.0"),
    ("1.234 and 0.5", "1.23", "1234|1.2k"),
    ("1,234 and 0.5", "1234", "1.23"),
    ("share 0.1256", "12.6%|13 percent|12,56 %", "12.5%|1.3%|12.6"),
    ("up 12.5%", "0.125|12.5|+12.5%", "-12.5%|0.14|125%"),
    ("1 order", "1", "100%"),
    ("change: -4.2", "4.2|−4.2|-$4.20|$-4.2|–4.2", "+4.2"),
    ("It fell by 4%, a loss of (1,200.5)", "-4%|-1200.5", "-5%"),
    ("123 orders", "about 120|123", "120|100|about 100|124"),
    ("4870 orders", "4,900|5,000|5k", "4,800|4,000"),
    ("3.4 million", "3,400,000|340万|3.4m|3400k", "3,412,000|3.4"),
    ("120000000 and 35000", "1.2亿|1亿2000万|3万5千|3.5万", "1亿3000万|3万6千"),
    ("Revenue, in millions: 121", "$121 million|121", "121 billion"),
    ("3100000 to 4000000, 10 to 20", "3.1–4 million|10-20", "30"),
    ("north,120,450\nsouth,7,45.5", "120|450|7|45.5", "745.5|121"),
    ("2024-03-05T14:30:00", "5 March 2024|March 5th, 2024|Mar 2024|05.03.2024|3/5/2024|2024年3月5日|2024-03|2024|2:30 pm", "6 March 2024|April 2024|2023|2020|5|3|14:31|2024年4月"),
    ("in 2024", "2024", "2020|2000"),
    ("1. First\n2. Second in Q3", "Q4|H2O|v1.2.3|1.2.3", "1|2|3"),
    (Answer("…", {"note": "one\n17 rows", "mean": 1.234, "rows": [[5, 600]]}), "17|1.23|600", "1234|5600"),
]  # fmt: skip


@pytest.mark.parametrize(("source", "supported", "invented"), CASES)
def test_rounding_and_formatting_are_allowed_and_nothing_more(source, supported, invented):
    assert [text for text in supported.split("|") if unsupported(f"It was {text}.", source)] == []
    assert [text for text in invented.split("|") if not unsupported(f"It was {text}.", source)] == []


def test_only_claims_count_and_each_is_named_once_as_written():
    report = """## 2.1 Findings
1. Sales were $9.9k[^4], on 3 May 2021. ![Chart](charts/77.svg)
**2.** See https://example.com/55. Again, $9.9k.
  3) 增长了8％，共42件"""
    assert unsupported(report, "42") == ["$9.9k", "3 May 2021", "8％"]


@given(st.decimals("0.01", "1e12", places=3), st.integers(0, 2), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_rounded_value_passes_and_one_two_digits_off_fails(value, places, marks):
    def written(number):
        return f"{number:,.{places}f}".translate(str.maketrans(",.", marks))

    assert unsupported(written(value), float(value)) == []
    if places:
        wrong = written(value + 2 * Decimal(10) ** -places)
        assert unsupported(wrong, float(value)) == [wrong]


@given(st.text("0123456789.,-+ %$ekm万亿:/'\n٣", max_size=40))
def test_any_text_supports_itself(text):
    assert unsupported(text, text) == []


def test_misuse_and_excess_are_explained():
    with pytest.raises(TemplateError, match="no source"):
        compile_template("{{ unsupported_numbers('1') }}").render(FUNCTIONS)
    with pytest.raises(TemplateError, match="smaller sources"):
        unsupported("1", "1.5, " * 700_000)
