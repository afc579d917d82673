"""A run's files. There is no shared folder to corrupt: the workspace is the latest version of each path.

A call reads from the versions that it found, and its changes become versions in the same commit as its step.
"""

from collections import Counter
from collections.abc import Iterable, Mapping

from editor.graph.problems import quoted
from runs.models import Artifact, Form, Run
from runs.tools.blobs import Blobs, Content
from runs.tools.paths import MAX_FILES, MAX_WORKSPACE_BYTES, folders_of, megabytes
from runs.tools.registry import ToolError

Files = Mapping[str, Artifact]


def content_of(artifact: Artifact | None) -> Content:
    if artifact is None:
        return Content(Form.DELETED)
    return Content(artifact.form, artifact.digest, artifact.size, artifact.blob)


def require_layout(forms: Mapping[str, str], total_bytes: int, paths: Iterable[str]) -> None:
    """Raises unless these paths can lie among the others on a disk, with all of them within the limits."""
    if len(forms) > MAX_FILES:
        raise ToolError(f"A workspace may hold at most {MAX_FILES:,} files.")
    if total_bytes > MAX_WORKSPACE_BYTES:
        raise ToolError(f"A workspace may hold at most {megabytes(MAX_WORKSPACE_BYTES)}.")
    for path in paths:
        for folder in folders_of(path):
            if forms.get(folder, Form.FOLDER) != Form.FOLDER:
                what = "a link, which is not followed" if forms[folder] == Form.LINK else "a file"
                raise ToolError(f"There cannot be a file {quoted(path)}, because {quoted(folder)} is {what}.")


class Workspace:
    def __init__(self, run: Run, history: Iterable[Artifact]) -> None:
        self._run_id = run.id
        self._latest: dict[str, Artifact] = {}
        stored = {}
        for artifact in history:
            self._latest[artifact.path] = artifact
            stored[artifact.digest] = artifact.blob
        self.blobs = Blobs(f"runs/{run.id}", stored)
        # Replaced, never changed, so that a call in another thread keeps a steady view.
        self.files: Files = {path: each for path, each in self._latest.items() if each.form != Form.DELETED}
        self._forms = {path: each.form for path, each in self.files.items()}
        self._bytes = sum(each.size for each in self.files.values())
        self._folders = Counter(folder for path in self.files for folder in folders_of(path))

    @classmethod
    def load(cls, run: Run) -> "Workspace":
        return cls(run, run.artifacts.order_by("version"))

    def commit(
        self, seen: Files, changes: Mapping[str, Content], task_id: str, agent_id: str
    ) -> tuple[list[Artifact], list[Artifact]]:
        """Returns the new versions, and others' versions that came after `seen` and so were not overwritten."""
        versions, newer = [], []
        for path, content in changes.items():
            current = self.files.get(path)
            if content[:2] == content_of(current)[:2]:
                continue
            if current is not seen.get(path):
                newer.append(self._latest[path])
                continue
            number = self._latest[path].version + 1 if path in self._latest else 1
            author = {"task_id": task_id, "agent_id": agent_id}
            versions.append(
                Artifact(run_id=self._run_id, path=path, version=number, **author, **content._asdict())
            )
        if versions:
            self._add(versions)
        return versions, newer

    def _add(self, versions: list[Artifact]) -> None:
        files, forms, total, moved = dict(self.files), dict(self._forms), self._bytes, Counter[str]()
        for artifact in versions:
            if replaced := files.pop(artifact.path, None):
                del forms[artifact.path]
                total -= replaced.size
                moved.subtract(folders_of(artifact.path))
            if artifact.form != Form.DELETED:
                files[artifact.path], forms[artifact.path] = artifact, artifact.form
                total += artifact.size
                moved.update(folders_of(artifact.path))
        require_layout(forms, total, [each.path for each in versions if each.path in files])
        for artifact in versions:
            if artifact.has_content and self._folders[artifact.path] + moved[artifact.path]:
                raise ToolError(f"{quoted(artifact.path)} is a folder.")
        self.files, self._forms, self._bytes = files, forms, total
        self._folders.update(moved)
        self._latest.update({artifact.path: artifact for artifact in versions})
