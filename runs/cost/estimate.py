"""What the next run is likely to cost, going by the last ones."""

from statistics import median

from pydantic import BaseModel, Field

from editor.graph.schema import Document
from editor.models import Graph
from runs.engine.status import RunStatus
from runs.llm.endpoint import ProviderSetupError
from runs.llm.pinning import Pins, pin_models

RUNS_CONSULTED = 20


class Spread(BaseModel):
    typical: float = Field(description="The median.")
    least: float
    most: float


class Estimate(BaseModel):
    runs: int = Field(description="How many runs it goes by. With none, the rest is null.")
    version: int | None = Field(description="The version that they ran.")
    edited: bool = Field(description="Its agents, tasks or models have changed since.")
    cost_usd: Spread | None = Field(description="Null if no run's cost is wholly known.")
    tokens: Spread | None
    seconds: Spread | None


def spread(values: list[float]) -> Spread | None:
    return Spread(typical=median(values), least=min(values), most=max(values)) if values else None


def substance(document: dict[str, object]) -> object:
    tasks: list[dict[str, object]] = document["tasks"]  # type: ignore[assignment]
    return document.get("agents"), [task | {"position": None} for task in tasks]


def todays_models(document: Document) -> Pins | None:
    try:
        return pin_models(document, rehearsal=False)
    except ProviderSetupError:
        return None


def estimate_for(graph: Graph) -> Estimate:
    """Only whole, fresh runs count, since one that reused or skipped work says little about the next."""
    whole = graph.runs.filter(status=RunStatus.COMPLETED, rehearsal=False, source=None, steering={})
    recent = list(whole.defer("inputs", "output")[:RUNS_CONSULTED])
    if not recent:
        return Estimate(runs=0, version=None, edited=False, cost_usd=None, tokens=None, seconds=None)
    version = recent[0].version
    recent = [run for run in recent if run.version_id == version.id]
    current = todays_models(Document.model_validate(version.document))
    # A batch may have tried other models, whose prices say nothing about the usual ones.
    models = current if any(run.agent_models == current for run in recent) else recent[0].agent_models
    runs = [run for run in recent if run.agent_models == models]
    return Estimate(
        runs=len(runs),
        version=version.number,
        edited=substance(version.document) != substance(graph.document) or current not in (None, models),
        cost_usd=spread([run.cost_usd or 0 for run in runs if not run.unpriced_calls]),
        tokens=spread([run.budget_used for run in runs]),
        seconds=spread([run.seconds for run in runs if run.seconds is not None]),
    )
