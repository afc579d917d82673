"""Brings the files given for variables into a run."""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet

from editor.graph.files import InputFile, samples
from editor.graph.inputs import given_or_default, is_blank
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.schema import Document
from runs.models import Artifact, Run, Upload
from runs.tools.blobs import Content
from runs.tools.paths import folders_of
from runs.tools.registry import ToolError
from runs.tools.uploads import receive
from runs.tools.workspace import require_layout

UPLOAD = "upload:"


@dataclass
class InputFiles:
    """The workspace that a run starts with."""

    uploads: dict[str, Upload] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)
    contents: dict[str, Content] = field(default_factory=dict)

    @classmethod
    def gather(cls, document: Document, given: Mapping[str, Any], user: Any) -> "InputFiles":
        """A value is "upload:ID", "sample:NAME" or, from the command line alone, a Path."""
        files, problems = cls(), []
        for variable in document.variables:
            if variable.type == "file" and not is_blank(value := given_or_default(variable, given)):
                try:
                    files.uploads[variable.name] = find_upload(value, user)
                except ToolError as error:
                    message = f"The input {quoted(variable.name)}: {error}"
                    problems.append(Problem(message=message, code="bad_input", field=variable.name))
        if problems:
            raise GraphError(problems)
        for name in sorted(files.uploads, key=lambda name: files.uploads[name].kind != "archive"):
            files._place(name)
        forms = {path: content.form for path, content in files.contents.items()}
        try:
            require_layout(forms, sum(content.size for content in files.contents.values()), ())
        except ToolError as error:
            raise GraphError.because(f"The files are too much together. {error}", "too_large") from None
        return files

    def _place(self, name: str) -> None:
        """The first archive is the workspace's root. All else goes to the first inputs folder with room."""
        upload = self.uploads[name]
        if upload.kind == "archive" and not self.contents:
            self.paths[name], prefix = ".", ""
        else:
            taken = {*self.contents, *(folder for path in self.contents for folder in folders_of(path))}
            folders = ("inputs" + f"-{number}" * (number > 1) for number in itertools.count(1))
            folder = next(f for f in folders if f not in self.contents and f"{f}/{upload.name}" not in taken)
            self.paths[name] = f"{folder}/{upload.name}"
            prefix = f"{self.paths[name] if upload.kind == 'archive' else folder}/"
        self.contents |= {prefix + path: Content(*content) for path, content in upload.contents.items()}

    def values(self) -> dict[str, InputFile]:
        return {name: input_file(upload, self.paths[name]) for name, upload in self.uploads.items()}

    def records(self) -> dict[str, dict[str, str]]:
        """What the run keeps as these inputs. Giving `reference` to another run reuses the file."""
        return {
            name: {"name": upload.name, "path": self.paths[name], "reference": f"{UPLOAD}{upload.id}"}
            for name, upload in self.uploads.items()
        }

    def save(self, run: Run) -> None:
        if self.uploads:
            run.uploads.set(self.uploads.values())
            versions = (
                Artifact(run=run, path=path, version=1, **c._asdict()) for path, c in self.contents.items()
            )
            Artifact.objects.bulk_create(versions)


def uploads_of(user: Any) -> QuerySet[Upload]:
    """Their own, and those of the runs that they may see."""
    of_runs = Upload.runs.through.objects.filter(run__in=Run.objects.visible_to(user)).values("upload")
    return Upload.objects.filter(Q(owner=user) | Q(id__in=of_runs))


def find_upload(value: Any, user: Any) -> Upload:
    if isinstance(value, Path):
        return receive(value, user)
    if isinstance(value, str) and value in samples():
        return receive(samples()[value], user)
    if not isinstance(value, str) or not value.startswith(UPLOAD):
        raise ToolError("It must be a file. Upload one, or on the command line write NAME=@PATH.")
    try:
        return uploads_of(user).get(id=value.removeprefix(UPLOAD))
    except (Upload.DoesNotExist, ValidationError):
        raise ToolError("That upload is no longer here. Upload the file again.") from None


def input_file(upload: Upload, path: str) -> InputFile:
    introductions = {
        "table": f"The table at {path}. ",
        "archive": f"The contents of {upload.name} are in {'the workspace' if path == '.' else path}. ",
    }
    return InputFile(upload.name, path, upload.kind, introductions.get(upload.kind, "") + upload.text)


def inputs_of(run: Run) -> dict[str, Any]:
    """The run's inputs as its templates take them."""
    files = {name: value for name, value in run.inputs.items() if isinstance(value, dict)}
    uploads = {f"{UPLOAD}{upload.id}": upload for upload in run.uploads.defer("contents")} if files else {}
    return {
        **run.inputs,
        **{name: input_file(uploads[f["reference"]], f["path"]) for name, f in files.items()},
    }
