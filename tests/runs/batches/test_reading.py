"""Tables as people save them."""

import pytest
import xlsxwriter

from editor.graph.loading import parse_document
from editor.graph.problems import UserError
from runs.batches.planning import check_rows, read_rows
from tests.graphs import chain

VARIABLES = [{"name": "agent_code", "required": True}, {"name": "amount", "type": "number"}]
EXPECTED = [{"agent_code": "007", "amount": "1234.5"}, {"agent_code": "1,50", "amount": "2"}]


def read(path, variables=VARIABLES):
    document = parse_document(chain(1, variables=variables))
    table = read_rows(path, [document])
    check_rows(table, document, {})
    return table


@pytest.mark.parametrize(
    "data",
    [
        b'agent_code,amount\n007,1234.5\n"1,50",2\n',
        "Export 2024\r\n\r\nAgent code;Amount;\r\n007;1.234,50;\r\n;;\r\n1,50;2;\r\n".encode("utf-8-sig"),
        "note\tAMOUNT\tagent-code\nMuñoz\t$1,234.50\t007\n北京\t$2.00\t1,50".encode("utf-16"),
    ],
    ids=["clean", "german", "utf-16"],
)
def test_text_arrives_as_typed_and_numbers_as_meant(tmp_path, data):
    (tmp_path / "rows.csv").write_bytes(data)
    assert read(tmp_path / "rows.csv").inputs == EXPECTED


def test_the_sheet_that_names_the_inputs_is_read(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "rows.xlsx") as workbook:
        workbook.add_worksheet("About").write_row(0, 0, ["Made by", "us"])
        sheet = workbook.add_worksheet("Cases")
        for number, cells in enumerate([["Cases"], ["agent_code", "amount"], ["007", 1234.5], ["1,50", 2]]):
            sheet.write_row(number, 1, cells)
    table = read(tmp_path / "rows.xlsx")
    assert (table.inputs, table.lines, table.columns) == (EXPECTED, [3, 4], ["agent_code", "amount"])
    assert "only 'Cases' was read" in table.notes[0]


def test_no_row_of_prose_is_taken_for_a_total_or_a_footnote(tmp_path):
    (tmp_path / "rows.csv").write_text("word,a,b\nmean,x,y\n\nlone,,\nsum,x,y\ntotal,x,y\n")
    table = read(tmp_path / "rows.csv", [{"name": "word"}])
    assert [row["word"] for row in table.inputs] == ["mean", "lone", "sum", "total"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "It is empty"),
        ("agent_code\n", "no rows below its header"),
        ("code,sum\n1,2\n", "No column of .* is named after an input"),
        ("amount\n1\n", "agent_code. is required. Give it one value for all rows"),
        ("agent_code,amount\na,1\n,2\n", "Row 3: The input .agent_code. is required"),
        ("agent_code,amount\na,1\nb,lots\nc,3\n", "'lots' in row 3"),
        ("agent_code;amount\na;1.234\n", "'1.234' in row 2 could be written with"),
        ("agent_code,Agent Code\na,b\n", "2 columns for the input 'agent_code'"),
        ('agent_code\n"open\nb\n', "Row 2 has a quotation mark"),
        ("agent_code\n" + "a\n" * 50_001, "limit of 50,000 rows"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "rows.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        read(tmp_path / "rows.csv")
