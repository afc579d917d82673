import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from runs.tools.documents import decode_text, pdf_text
from runs.tools.registry import ToolError


def pdf(path, *pages, password=None):
    def dictionary(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    for text in pages:
        page, stream = writer.add_blank_page(200, 200), StreamObject()
        stream.set_data(f"BT /F 12 Tf ({text}) Tj ET".encode())
        font = dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
        page.update(dictionary(Resources=dictionary(Font=dictionary(F=font))))
        page.replace_contents(stream)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(path)
    return path


def test_pdf_text_tells_of_a_page_without_any(tmp_path):
    text = pdf_text(pdf(tmp_path / "a.pdf", "First", "", "Third", password=""))
    assert text == "First\n\n[Page 2 has no text. It may be a scan.]\n\nThird"


def test_a_pdf_that_cannot_be_read_is_refused_with_the_cause(tmp_path):
    with pytest.raises(ToolError, match="OCR"):
        pdf_text(pdf(tmp_path / "scan.pdf", ""))
    with pytest.raises(ToolError, match="password"):
        pdf_text(pdf(tmp_path / "locked.pdf", "Text", password="open sesame"))
    (tmp_path / "fake.pdf").write_text("Not a PDF")
    with pytest.raises(ToolError, match="is not a PDF"):
        pdf_text(tmp_path / "fake.pdf")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Grüße aus Köln, für 5 €", "cp1252"),
        ("本季度的销售额增长了", "gbk"),
        ("Notes 北京", "utf-16"),
        ("é", "utf-8-sig"),
        ("", "ascii"),
    ],
)
def test_text_in_any_common_encoding(text, encoding):
    assert decode_text(text.encode(encoding)) == text


def test_an_accent_far_into_a_file():
    text = "plain words\n" * 50_000 + "Grüße aus Köln"
    assert decode_text(text.encode("cp1252")) == decode_text(text.encode()) == text


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Muñoz", "cp1252"),
        ("£5", "cp1252"),
        ("Crème", "cp1252"),
        ("北京", "gbk"),
        ("Łódź", "cp1250"),
        ("é", "utf-8"),
    ],
)
def test_one_word_among_many_figures(word, encoding):
    text = "".join(f"{number},{word},2024-01-05,{number * 3.5}\n" for number in range(300))
    assert decode_text(text.encode(encoding)) == text
