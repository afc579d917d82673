"""Runs in an isolated process, because a small PDF can ask for any amount of work."""

from pathlib import Path

import pypdf

from runs.tools.isolation.child import InputError


def extract_text(path: Path) -> str:
    try:
        pages = [page.extract_text().strip() for page in pypdf.PdfReader(path).pages]
    except pypdf.errors.FileNotDecryptedError:
        raise InputError(f"{path.name} is protected by a password. Save a copy without one.") from None
    except pypdf.errors.PyPdfError as error:
        raise InputError(f"{path.name} is damaged, or is not a PDF: {error}.") from None
    if not any(pages):
        raise InputError(f"{path.name} has no text in it. If it is a scan, run it through OCR first.")
    text = "\n\n".join(
        page or f"[Page {number} has no text. It may be a scan.]" for number, page in enumerate(pages, 1)
    )
    return text.encode(errors="replace").decode().replace("\0", "")  # Broken fonts give both.
