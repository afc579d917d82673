from collections.abc import Mapping
from dataclasses import dataclass

from editor.graph.prompts import Prompter
from editor.graph.schema import Agent
from runs.engine.driver import Driver
from runs.journal.journal import Journal
from runs.llm.gateway import Gateway
from runs.tools.toolbox import Toolbox


@dataclass
class RunContext:
    """What a task type may use. Everything that it does outside goes through the journal."""

    agents: Mapping[str, Agent]
    prompter: Prompter
    journal: Journal
    driver: Driver
    gateway: Gateway
    toolbox: Toolbox
