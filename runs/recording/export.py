"""The forms in which a run can be taken away."""

from runs.models import Run
from runs.recording.markdown import as_markdown
from runs.recording.page import Page, is_image
from runs.recording.recorder import Recorder
from runs.recording.report import Report


def exported(run: Run, suffix: str) -> str:
    recorder = Recorder(run)
    if suffix == "md":
        return as_markdown(Report(recorder.recording(lambda _: False)))
    if suffix == "html":
        return Page(Report(recorder.recording(is_image))).html()
    return recorder.recording().model_dump_json(indent=1) + "\n"
