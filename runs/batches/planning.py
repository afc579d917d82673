"""Turns a table into a batch. All that can be refused before spending is refused here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db import transaction

from editor.api.errors import Refusal
from editor.graph.inputs import given_or_default, is_blank, typed_inputs
from editor.graph.problems import GraphError, Problem, quoted
from editor.graph.schema import MAX_BYTES, Document
from editor.graph.task_types import CheckTask
from editor.models import GraphVersion
from runs.batches.reading import Table
from runs.models import Batch, BatchRow, Variant
from runs.starting import plan_run
from runs.tools.inputs import InputFiles
from runs.tools.isolation.parent import isolated
from runs.tools.registry import ToolError

DEFAULT_PARALLEL, MOST_PARALLEL, MOST_VARIANTS = 4, 32, 4
BAD_ROWS_LISTED = 10


@dataclass
class Candidate:
    """What a variant is to run. With a `model`, every agent uses that one."""

    version: GraphVersion
    document: Document
    model: str = ""


def read_rows(path: Path, documents: Sequence[Document]) -> Table:
    types = {variable.name: variable.type for document in documents for variable in document.variables}
    if not types:
        raise Refusal("This graph has no inputs, so every row would give the same run. Add one first.")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ToolError(f"It is larger than the limit of {MAX_BYTES // 2**20} MB.")
        table: Table = isolated("runs.batches.reading:read_table", path.absolute(), types)
    except (ToolError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise Refusal(f"{quoted(path.name)} cannot be read as a table. {cause}", "bad_file") from None
    if not any(table.variables):
        raise Refusal(
            f"No column of {quoted(path.name)} is named after an input. It has {listed(table.columns)}, "
            f"and the graph takes {listed(list(types))}.",
            "bad_file",
        )
    for name in table.variables:
        if name and types[name] == "file":
            raise Refusal(f"The input {quoted(name)} is a file, which a column cannot supply.", "bad_file")
    return table


def listed(names: Sequence[str]) -> str:
    return ", ".join(map(quoted, names[:12])) + ", …" * (len(names) > 12)


def inputs_for(document: Document, *layers: Mapping[str, Any]) -> dict[str, Any]:
    """A later layer wins, unless its value is blank. Versions may differ in the variables that they have."""
    names = {variable.name for variable in document.variables}
    return {n: value for layer in layers for n, value in layer.items() if n in names and not is_blank(value)}


def check_rows(table: Table, document: Document, shared: Mapping[str, Any]) -> None:
    for variable in document.variables:
        name = variable.name
        if variable.required and name not in table.variables and is_blank(given_or_default(variable, shared)):
            message = (
                f"The input {quoted(name)} is required. Give it one value for all rows, or a column: "
                f"the file has {listed(table.columns)}."
            )
            raise GraphError([Problem(message=message, code="missing_input", field=name)])
    try:
        typed_inputs(document, inputs_for(document, shared))
    except GraphError as error:  # Said once, and not for every row.
        if faults := [problem for problem in error.problems if problem.code == "bad_input"]:
            raise GraphError(faults) from None
    problems = []
    for line, inputs in zip(table.lines, table.inputs, strict=True):
        try:
            typed_inputs(document, inputs_for(document, shared, inputs))
        except GraphError as error:
            problems.append(Problem(message=f"Row {line}: {error.problems[0].message}", code="bad_row"))
            if len(problems) == BAD_ROWS_LISTED:
                break
    if problems:
        raise GraphError(problems)


def with_model(document: Document, model: str) -> Document:
    if not model:
        return document
    agents = [agent.model_copy(update={"model": model}) for agent in document.agents]
    subgraphs = [
        inner.model_copy(update={"document": with_model(inner.document, model)})
        for inner in document.subgraphs
    ]
    return document.model_copy(update={"agents": agents, "subgraphs": subgraphs})


def label_of(candidate: Candidate, all_of_them: Sequence[Candidate]) -> str:
    version = candidate.version
    graph = f"{version.graph.name} " * (len({each.version.graph_id for each in all_of_them}) > 1)
    return " · ".join(filter(None, [f"{graph}v{version.number}", candidate.model]))


def gather_shared(
    documents: Sequence[Document], given: Mapping[str, Any], user: Any
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The inputs for all rows, as the batch keeps them and as templates take them. A file is read once."""
    known = {variable.name for document in documents for variable in document.variables}
    if unknown := given.keys() - known:
        raise Refusal(f"This graph has no input {quoted(min(unknown))}.", "unknown_input")
    kept, values = dict(given), dict(given)
    for document in documents:
        files = InputFiles.gather(document, kept, user)
        kept |= {name: record["reference"] for name, record in files.records().items()}
        values |= files.values()
    return kept, values


@transaction.atomic
def save_batch(
    batch: Batch, table: Table, candidates: Sequence[Candidate], shared: Mapping[str, Any]
) -> None:
    """`batch` has its settings and its shared inputs, whose values for templates are `shared`."""
    variants: list[Variant] = []
    for candidate in candidates:
        document = candidate.document
        check_rows(table, document, shared)
        first = plan_run(
            with_model(document, candidate.model),
            inputs_for(document, shared, table.inputs[0]),
            rehearsal=batch.rehearsal,
            token_budget=None,
        )
        label = label_of(candidate, candidates)
        if any(variant.label == label for variant in variants):
            raise Refusal(f"Two of the variants are the same ({label}). Choose another version or model.")
        subjects = {task.id: task.depends_on for task in document.tasks if isinstance(task, CheckTask)}
        variants.append(
            Variant(
                label=label,
                version=candidate.version,
                agent_models=first.agent_models,
                checks=list(subjects),
                subjects=subjects,
            )
        )
    batch.graph = candidates[0].version.graph
    batch.columns, batch.notes, batch.row_count = table.columns, table.notes, len(table.lines)
    batch.save(force_insert=True)
    for variant in variants:
        variant.batch = batch
        variant.save()
    BatchRow.objects.bulk_create(
        BatchRow(batch_id=batch.id, variant_id=variant.id, line=line, cells=cells, inputs=inputs)
        for line, cells, inputs in zip(table.lines, table.cells, table.inputs, strict=True)
        for variant in variants
    )
