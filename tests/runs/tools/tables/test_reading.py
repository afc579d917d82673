import zipfile
from xml.sax.saxutils import escape

import pytest

from runs.tools.registry import ToolError
from runs.tools.tables.files import describe_table, formula_safe, preview_table

CLEAN = (
    "id,city,day,amount\n007,Köln,2024-01-05,1234.5\n008,Besançon,2024-02-13,-0.25\n009,Málaga,2024-03-25,\n"
)
ROWS = [
    ["007", "Köln", "2024-01-05", "1234.5"],
    ["008", "Besançon", "2024-02-13", "-0.25"],
    ["009", "Málaga", "2024-03-25", None],
]
GERMAN = (
    "id;city;day;amount\n007;Köln;05.01.2024;1.234,5\n008;Besançon;13.02.2024;-0,25\n009;Málaga;25.03.2024;\n"
)


@pytest.fixture
def read(folder):
    def read(content):
        [sheet] = preview_table(folder.read(folder.write("table.csv", content)))
        return sheet

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        GERMAN.replace("\n", "\r\n").encode("cp1252"),
        "sep=;\n" + GERMAN.replace("1.234", "1\u00a0234"),
        "Sales, first quarter\n\nExported,2024-04-01\n" + CLEAN,
        "Who,,What,\n" + CLEAN,
        CLEAN.replace("\n008", "\n\n,,,\nid,city,day,amount\n008"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n007", "\n-,,,[EUR]\n007"),
        CLEAN + "Total,,,1234.25\n\nSource: the till\n",
        CLEAN.replace("1234.5", '"$1,234.50"').replace("-0.25", "($0.25)").replace("25,\n", "25,n/a\n"),
        CLEAN.replace("2024-01-05", "1/5/2024")
        .replace("2024-02-13", "2/13/2024")
        .replace("2024-03-25", "3/25/24"),
    ],
    ids=range(13),
)
def test_a_table_as_people_save_it_equals_the_clean_one(read, content):
    sheet = read(content)
    types = {column["name"]: column["type"] for column in sheet["columns"]}
    assert types == {"id": "VARCHAR", "city": "VARCHAR", "day": "DATE", "amount": "DOUBLE"}
    assert sheet["rows"] == ROWS


def test_gbk(read):
    sheet = read(
        "销售报表\n城市,日期,金额\n北京,2024年1月5日,12元\n上海,2024年2月6日,7元\n合计,,19元\n".encode("gbk")
    )
    assert sheet["rows"] == [["北京", "2024-01-05", "12"], ["上海", "2024-02-06", "7"]]


@pytest.mark.parametrize(("sign", "encoding"), [("¥", "gb18030"), ("￥", "gbk")])
def test_yuan_signs(read, sign, encoding):
    sheet = read(f'地区,销售额\n华东,"{sign}1,200.50"\n华北,{sign}800\n'.encode(encoding))
    assert sheet["rows"] == [["华东", "1200.5"], ["华北", "800"]]


@pytest.mark.parametrize(
    ("content", "values", "note"),
    [
        ("k;v\na;1.234\nb;12\n", ["1.234", "12"], "'1.234' in row 2 could be written with"),
        ('k,v\na,"1,234"\nb,12\n', ["1,234", "12"], "'1,234' in row 2 could be written with"),
        ("k,v\na,01/02/2024\n", ["01/02/2024"], "with the day first or with the month first"),
        ("k;v\n0,5;1.234\n0,7;12\n", ["1234", "12"], "read with a decimal comma"),
        ("k;v\na;1,5\nb;2.5\n", ["1,5", "2.5"], "not every value is a number"),
        ("k,v\na,1\nb,2\nc,about 3\n", ["1", "2", "about 3"], "'about 3' in row 4"),
        ("k,v\na,2024-02-31\nb,2024-02-01\n", ["2024-02-31", "2024-02-01"], "'2024-02-31' in row 2"),
        ("k,v\na,$5\nb,€5\n", ["$5", "€5"], "units differ"),
        ("k,v\na,1\nTotal,1\nb,2\n", ["1", "1", "2"], "may be a subtotal"),
        ("k,v\na,2024-01-01T01:00:00+02:00\n", ["2023-12-31 23:00:00"], "converted to UTC"),
        ("a,1.5\nb,2.5\n", ["1.5", "2.5"], "read as data"),
        ("k,v\na,24-01-05\n", ["2005-01-24"], "the last part was read as a year"),
        ("k,version\na,1.2.10\n", ["1.2.10"], None),
        ("amount\n1,000,000\n2,500\n", ["1000000", "2500"], None),
        ("k,v\na,1.234\n", ["1.234"], None),
        ("price\n1,5\n2,25\n", ["1.5", "2.25"], None),
        ("country,2023,2024\nPeru,1,2\nChad,3,4\n", ["2", "4"], None),
        ("k,v\na,12345678901234567890123\n", ["12345678901234567890123"], None),
        ("k,v\na,9007199254740993\n", ["9007199254740993"], None),
        ("k,country\na,NA\nb,DE\n", ["NA", "DE"], None),
    ],
)
def test_a_value_is_read_rightly_or_left_as_written_with_the_cause(read, content, values, note):
    sheet = read(content)
    assert [row[-1] for row in sheet["rows"]] == values
    assert note in " ".join(sheet["notes"]) if note else not sheet["notes"]


@pytest.mark.parametrize(("late", "kind"), [("2.5", "DOUBLE"), ("2,5", "DOUBLE"), ("007", "VARCHAR")])
def test_the_last_row_counts_as_much_as_the_first(read, late, kind):
    assert read("k;v\n" + "a;1\n" * 5000 + f"a;{late}\n")["columns"][1]["type"] == kind


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "It is empty"),
        ("k,v\na,1\nb,2\nc,3,5\n", "Row 4 .* has 3 cells"),
        ('k,v\na,1\n"b,2\nc,3\n', "Row 3 has a quotation mark"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "binary data"),
    ],
    ids=range(4),
)
def test_what_cannot_be_read_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(ToolError, match=cause):
        read(content)


def workbook(path, **sheets):
    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(path, "w") as file:
        for name, rows in sheets.items():
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            file.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        file.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>')
        links = "".join(
            f'<Relationship Id="{name}" Type="{office}/worksheet" Target="worksheets/{name}.xml"/>'
            for name in sheets
        )
        file.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        main = f'<Relationship Id="main" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        file.writestr("_rels/.rels", f"<Relationships>{main}</Relationships>")
    return path


def test_a_workbook_with_a_cover_sheet(folder):
    rows = [["Sales"], [], ["id", "amount"], ["007", 1.234], ["008", 2]]
    path = workbook(folder.root / "book.xlsx", Cover=[["Read me"]], Empty=[], Sales=rows)
    assert "Sheet 'Sales': 2 rows, 2 columns: id (VARCHAR), amount (DOUBLE)." in describe_table(path)
    assert "| 007 | 3.234 |" in folder.call("sql", query="SELECT min(id), sum(amount) FROM 'book.xlsx'")


def test_one_of_several_sheets_must_be_named(folder):
    workbook(folder.root / "book.xlsx", Old=[["k", "v"], ["a", 1]], New=[["k", "v"], ["a", 2]])
    assert "| a | 2 |" in folder.call("sql", query="FROM 'book.xlsx#New'")
    with pytest.raises(ToolError, match="has the sheets 'Old', 'New'"):
        folder.call("sql", query="FROM 'book.xlsx'")
    with pytest.raises(ToolError, match="not a workbook"):
        describe_table(folder.read(folder.write("cut.xlsx", folder.read("book.xlsx").read_bytes()[:200])))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_downloads_run_no_formula(encoding):
    risky = '=1+1,"@SUM(A1)"\n-2+3;+A1\t =北京\n'
    safe = "'=1+1,\"'@SUM(A1)\"\n'-2+3;'+A1\t '=北京\n"
    assert formula_safe(risky.encode(encoding)) == safe.encode(encoding)
    harmless = 'a=b,-5,-1.5e-3,"-1,234.5",-,北京\n-0,25;+7%\n'.encode(encoding)
    assert formula_safe(harmless) == harmless


def test_full_width_digits_are_numbers_and_dates_but_text_stays_as_typed(read):
    sheet = read(
        "编号,数量,金额,日期,房间\n００７,１２,￥１２．５,２０２４年１月５日,甲１\n００８,3,￥－3,2024/2/13,乙２\n"
    )
    assert sheet["rows"] == [
        ["００７", "12", "12.5", "2024-01-05", "甲１"],
        ["００８", "3", "-3", "2024-02-13", "乙２"],
    ]
