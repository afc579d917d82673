"""Reads a run out of the database, as a recording."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from editor.graph.nesting import every_graph
from editor.graph.schema import Document
from editor.graph.task_types import ToolTask
from runs.models import Form, Run, StepKind
from runs.recording.format import (
    FORMAT,
    FORMAT_VERSION,
    Content,
    RecordedPart,
    RecordedRun,
    RecordedStep,
    RecordedTask,
    Recording,
)
from runs.recording.secrets import Secrets
from runs.reuse.precedent import OVERFLOW
from runs.tools import blobs, catalog
from runs.tools.inputs import UPLOAD
from runs.tools.registry import ToolError
from runs.tools.workspace import content_of

MOST_CONTENT_BYTES = 100 * 2**20


class Recorder:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._versions = {
            (each.path, each.version): content_of(each) for each in run.artifacts.order_by("version")
        }
        self._contents: dict[str, tuple[str, blobs.Content]] = {}

    def recording(self, wants_content: Callable[[str], bool] = bool) -> Recording:
        """`wants_content` is asked about each path, since a report needs only some files."""
        run, secrets = self._run, Secrets()
        # Steps before messages, so that in a run that is going no step lacks its own.
        steps: list[Any] = list(run.steps.values())
        messages, places = self._messages()
        latest = {path: content for (path, _), content in self._versions.items()}
        data = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "run": {name: getattr(run, name, "") for name in RecordedRun.model_fields}
            | {"rehearsal": run.has_stand_in, "alone": run.steering.get("alone", "")},
            "graph": run.version.document,
            "inputs": {name: value for name, value in run.inputs.items() if not isinstance(value, dict)},
            "uploads": dict(self._uploads()),
            "models": {
                name: {"provider": pin["provider"], "model": pin["model"]}
                for name, pin in run.agent_models.items()
            },
            "toolsets": self._toolsets(steps),
            "tasks": list(run.tasks.values(*RecordedTask.model_fields)),
            "parts": list(run.parts.values(*RecordedPart.model_fields)),
            "steps": [self._step(step, places) for step in steps],
            "messages": messages,
            "files": {
                path: self._file(each) for path, each in sorted(latest.items()) if each.form != Form.DELETED
            },
        }
        recording = Recording.model_validate(secrets.masked(data))
        wanted = {content.digest for (path, _), content in self._versions.items() if wants_content(path)}
        room = MOST_CONTENT_BYTES
        for name, content in sorted(self._contents.values(), key=lambda each: each[1].size):
            if content.digest in wanted and (room := room - content.size) >= 0:
                recording.contents[name] = Content.of(secrets.masked(blobs.read_blob(content.blob)))
            else:
                recording.contents_left_out.append(name)
        return recording

    def _file(self, content: blobs.Content) -> dict[str, str]:
        if not content.blob:
            return {"form": content.form}
        name, _ = self._contents.setdefault(content.digest, (f"content-{len(self._contents) + 1}", content))
        return {"form": content.form, "content": name}

    def _messages(self) -> tuple[list[dict[str, Any]], dict[str, int]]:
        rows = list(self._run.messages.order_by("id").values_list("digest", "previous", "body"))
        places = {digest: place for place, (digest, _, _) in enumerate(rows)}
        return [{"previous": places.get(previous), "body": body} for _, previous, body in rows], places

    def _step(self, row: dict[str, Any], places: dict[str, int]) -> dict[str, Any]:
        step = {name: row[name] for name in RecordedStep.model_fields if name in row}
        step |= {"message": places.get(row["last_message"]), "overflow": row["footprint"] == OVERFLOW}
        if row["kind"] != StepKind.TOOL or not row["result"]:
            return step
        if footprint := row["footprint"]:
            read, changes = (
                footprint["read"],
                {path: blobs.Content(*c) for path, c in footprint["changes"].items()},
            )
        else:
            read = [each["path"] for each in row["result"]["read"]]
            versions = ((each["path"], each["version"]) for each in row["result"]["wrote"])
            changes = {
                version[0]: self._versions[version] for version in versions if version in self._versions
            }
        return step | {
            "read": read,
            "wrote": {path: self._file(content) for path, content in changes.items()},
        }

    def _uploads(self) -> Iterator[tuple[str, dict[str, Any]]]:
        uploads = {f"{UPLOAD}{upload.id}": upload for upload in self._run.uploads.all()}
        for variable, value in self._run.inputs.items():
            if isinstance(value, dict):
                upload = uploads[value["reference"]]
                files = {
                    path: self._file(blobs.Content(*content)) for path, content in upload.contents.items()
                }
                facts = {name: getattr(upload, name) for name in ("name", "kind", "description", "text")}
                yield variable, facts | {"files": files}

    def _toolsets(self, steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """An agent's as it was sent. A TOOL task's was sent nowhere, so it is today's."""
        sent = {step["agent_id"]: step["request"]["tools"] for step in steps if "tools" in step["request"]}
        found: dict[tuple[str, ...], Any] = {}
        for prefix, graph in every_graph(Document.model_validate(self._run.version.document)):
            for name in {task.tool for task in graph.tasks if isinstance(task, ToolTask)}:
                found.setdefault((name,), None)
            for agent in graph.agents:
                names = tuple(agent.tools)
                found[names] = sent.get(prefix + agent.id) or found.get(names)
        for names in [names for names, definitions in found.items() if names and not definitions]:
            with suppress(ToolError):
                found[names] = catalog.definitions(catalog.resolve(names).values())
        return [{"names": list(names), "definitions": found[names] or []} for names in sorted(found) if names]
