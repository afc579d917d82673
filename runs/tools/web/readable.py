"""Turns what was downloaded into text. Runs in an isolated process, since the page is a stranger's."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urljoin

from bs4 import BeautifulSoup, UnicodeDammit
from markdownify import MarkdownConverter

from runs.tools.decoding import decode
from runs.tools.isolation.child import InputError

CLUTTER = "head, title, script, style, noscript, template, svg, iframe, nav, button, select, [hidden]"


def text_of(url: str, media_type: str, charset: str | None, content: bytes) -> str:
    if content.startswith(b"%PDF-"):
        from runs.tools.pdf import extract_text

        Path("page.pdf").write_bytes(content)
        return extract_text(Path("page.pdf"))
    if "html" in media_type:
        return markdown_of(BeautifulSoup(content, "html.parser", from_encoding=charset), url)
    try:
        return (charset and UnicodeDammit(content, [charset]).unicode_markup) or decode(content)
    except InputError:
        raise InputError(f"It is {media_type}, not text. Keep it with save_as to use it as a file.") from None


def markdown_of(page: BeautifulSoup, url: str) -> str:
    title = page.title.get_text(strip=True) if page.title else ""
    for element in page.select(CLUTTER):
        element.extract()
    for picture in page.select("img"):
        picture.replace_with(str(picture.get("alt", "")))
    for link in page.select("a[href]"):
        with suppress(ValueError):
            link["href"] = urljoin(url, str(link["href"]))
    converter = MarkdownConverter(heading_style="ATX", escape_asterisks=False, escape_underscores=False)
    text = converter.convert_soup(page.select_one("main") or page).strip()
    return f"Title: {title}\n\n" * bool(title) + (text or "The page has no text. It may need a browser.")
