"""Graphon's side of the comparison. Reads one graph a line, and prints what running it took. It saves nothing."""

import json
import sys
import time
from collections.abc import Mapping
from typing import Any

from graphon.entities.graph_init_params import GraphInitParams
from graphon.graph.graph import Graph
from graphon.graph_engine import GraphEngine, GraphEngineConfig
from graphon.graph_engine.command_channels import InMemoryChannel
from graphon.graph_events import NodeRunSucceededEvent
from graphon.nodes.start import StartNode
from graphon.nodes.template_transform.template_transform_node import TemplateTransformNode
from graphon.runtime import GraphRuntimeState, VariablePool
from graphon.template_rendering import Jinja2TemplateRenderer


class Renderer(Jinja2TemplateRenderer):
    """Graphon leaves rendering to its user. This one renders nothing, and stands in for a model's delay."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    def render_template(self, template: str, variables: Mapping[str, Any]) -> str:
        if self.seconds:
            time.sleep(self.seconds)
        return template


def measure(document: dict[str, Any]) -> dict[str, float]:
    building, tasks = time.perf_counter(), document["tasks"]
    state = GraphRuntimeState(variable_pool=VariablePool(), start_at=time.time())
    shared = GraphInitParams(workflow_id="1", graph_config={}, run_context={}, call_depth=0), state
    builder = Graph.new().add_root(StartNode("start", {"id": "start", "data": {"title": "Start"}}, *shared))
    for task in tasks:
        name, (first, *others) = task["id"], task["depends_on"] or ["start"]
        config = {"id": name, "data": {"title": name, "variables": [], "template": name}}
        renderer = Renderer(task.get("seconds", 0))
        builder.add_node(
            TemplateTransformNode(name, config, *shared, jinja2_template_renderer=renderer),
            from_node_id=first,
        )
        for parent in others:
            builder.connect(tail=parent, head=name)
    # Its pool grows slowly, so a user who waits on models starts it at full size. Others keep the default.
    workers = min(document["max_concurrency"], len(tasks))
    pool = {"min_workers": workers, "max_workers": workers} if "seconds" in tasks[0] else {}
    engine = GraphEngine("1", builder.build(), state, InMemoryChannel(), GraphEngineConfig(**pool))
    started = ended = time.perf_counter()
    finished = set()
    for event in engine.run():
        if isinstance(event, NodeRunSucceededEvent):  # The clock stops before its pool shuts down.
            finished.add(event.node_id)
            ended = time.perf_counter()
    assert len(finished) == len(tasks) + 1
    return {"running": ended - started, "whole": ended - building, "stored": 0}


for line in sys.stdin:
    print(json.dumps(measure(json.loads(line))), flush=True)
