"""Moves the contents of a recording's files into storage."""

from collections.abc import Iterable, Mapping
from typing import Any

from runs.models import Form
from runs.recording.format import RecordedFile, Recording
from runs.tools.blobs import Blobs, Content


def store_contents(recording: Recording, files: Iterable[RecordedFile], folder: str) -> dict[str, Any]:
    """The digest, size and stored name of each content."""
    blobs, names = Blobs(folder), {file.content for file in files} & recording.contents.keys()
    return {name: blobs.store(recording.contents[name].decoded())[1:] for name in names}


def stored_files(files: Mapping[str, RecordedFile], stored: Mapping[str, Any]) -> dict[str, Content]:
    """A file whose content was left out is left out too. No recorded answer needs it."""
    empty = {
        path: Content(file.form) for path, file in files.items() if file.form in (Form.FOLDER, Form.DELETED)
    }
    return {
        path: Content(file.form, *stored[file.content])
        for path, file in files.items()
        if file.content in stored
    } | empty
