import pytest

from editor.graph.formats.reading import read
from editor.graph.loading import load_data
from editor.graph.prompts import Prompter, TaskResult
from editor.graph.validation import find_problems

PRESET = b"""
name: garden
agents:
  - id: botanist
    system_prompt: |-
      Study {plant}. Keep {other}, {{plant}}, {% this %} and {"a": {"b": 1}}.
      {upstream_context}
    tools: [search, bash]
    skills: [pruning]
    model_name: small
    timeout_seconds: 90
    max_retries: 1
tasks:
  - {id: task-soil, agent_id: botanist, prompt_template: "Soil for {plant}?", depends_on: []}
  - id: task-plan
    agent_id: botanist
    prompt_template: Plan.
    depends_on: [task-soil]
    input_from: {plant: task-soil}
variables: [plant]
"""


def messages(document, index, inputs, **summaries):
    assert find_problems(document, known_tools=["search"]) == []
    prompter = Prompter(document, inputs, {name: TaskResult(text) for name, text in summaries.items()})
    task = document.tasks[index]
    agent = next(agent for agent in document.agents if agent.id == task.agent_id)
    return prompter.system(task, agent), prompter.prompt(task, task.prompt_template)


def test_vibe_trading():
    document, recognised, notes = load_data(read(PRESET), known_tools=["search"])
    assert recognised == "vibe-trading"
    assert [note.split(": ")[1] for note in notes] == ["bash.", "pruning.", "plant to plant_result."]
    assert (document.agents[0].tools, document.agents[0].model) == (["search"], "small")
    assert (document.tasks[1].timeout_seconds, document.tasks[1].max_retries) == (90, 1)
    system = 'Study fig. Keep {other}, {fig}, {% this %} and {"a": {"b": 1}}.\n'
    assert messages(document, 0, {"plant": "fig"}) == (system, "Soil for fig?")
    with_results = (system + "## plant_result\n\nLoam", "Plan.")
    assert messages(document, 1, {"plant": "fig"}, **{"task-soil": "Loam"}) == with_results


def test_a_format_is_recognised_only_by_keys_of_its_own():
    data = {"name": "a", "variables": [{"name": "v"}], "tasks": [{"id": "t", "promptTemplate": "{v}"}]}
    assert load_data(data).format == "swarm"
    assert load_data(data).document.tasks[0].prompt_template == "{v}"
    assert load_data(data, "vibe-trading").document.tasks[0].prompt_template == "{{ v }}"


def export(**task_keys):
    inline = {
        "id": "cook",
        "agentDefinitionId": "",
        "role": "Cook",
        "name": "The cook",
        "modelName": None,
        "timeoutSeconds": 120,
        "systemPrompt": "Cook.{{ house_rules }}",
        "toolNames": ["oven"],
        "mcpConfigs": [{"serverName": "pantry", "toolNames": []}],
        "inline": True,
    }
    first = {
        "id": "plan-menu",
        "agentId": "cook",
        "promptTemplate": "",
        "type": "SINGLE",
        "deliberation": None,
    }
    second = {"id": "shop", "agentId": "cook", "dependsOn": ["plan-menu"], "maxRetries": 4, **task_keys}
    return {
        "formatVersion": 1,
        "name": "dinner",
        "language": "",
        "agents": [inline, {"id": "guest", "agentDefinitionId": "taster", "role": "Guest"}],
        "tasks": [first, second],
        "variables": [{"name": "user_input", "required": True, "defaultValue": None}],
    }


def test_easyai():
    data = export(
        promptTemplate="Buy {{ plan-menu }}", systemPromptTemplate="Be thrifty.", reportEnabled=True
    )
    document, recognised, notes = load_data(data)
    assert recognised == "easyai"
    subjects = ["oven.", "pantry.", "guest (taster).", '"reportEnabled".', "house_rules."]
    assert [note.split(": ")[1] for note in notes] == subjects
    assert [(task.timeout_seconds, task.max_retries) for task in document.tasks] == [(120, 2), (120, 4)]
    inputs = {"user_input": "Soup", "house_rules": ""}
    assert messages(document, 0, inputs) == ("Your role: Cook\n\nCook.", "Soup")
    expected = ("Your role: Cook\n\nCook.\n\nBe thrifty.", "Buy leeks")
    assert messages(document, 1, inputs, **{"plan-menu": "leeks"}) == expected


def test_an_easyai_debate():
    debate = {"participants": ["cook", "guest"], "judge": "cook", "maxRounds": 2, "order": "ROUND_ROBIN"}
    data = export(
        type="DELIBERATION",
        promptTemplate="",
        systemPromptTemplate="Be brief.",
        team=None,
        deliberation=debate | {"contextTemplate": "Is {{ plan-menu }} wise?"},
    )
    document = load_data(data).document
    assert document.tasks[1].deliberation.model_dump() == {
        "participants": ["cook-shop", "guest-shop"],
        "judge": "cook-shop",
        "max_rounds": 2,
        "order": "round_robin",
        "context_template": 'Is {{ tasks["plan-menu"] }} wise?',
    }
    assert document.tasks[1].timeout_seconds == 120
    assert find_problems(document, ["pantry/list"]) == []


@pytest.mark.parametrize("rounds", ["maxRounds", "maxIterations"])
def test_an_easyai_team(rounds):
    team = {
        "leader": "cook",
        "members": ["guest"],
        rounds: 7,
        "roundTimeoutSeconds": 600,
        "memberTimeoutSeconds": 45,
    }
    document, _, notes = load_data(export(type="TEAM", agentId="", deliberation=None, team=team))
    assert document.tasks[1].team.model_dump() == {
        "leader": "cook",
        "members": ["guest"],
        "max_iterations": 7,
        "max_dynamic_tasks": 10,
        "context_template": "{{ user_input }}",
    }
    assert document.tasks[1].timeout_seconds == 45
    assert 'Settings with no counterpart here were left out: "roundTimeoutSeconds".' in notes
    assert find_problems(document, ["pantry/list"]) == []


def test_foreign_tool_names_become_ours():
    known = ["shell", "list_files", "web_fetch", "git/log", "git/push"]
    servers = [{"serverName": "git", "toolNames": ["log", "blame"]}, {"serverName": "browser"}]
    agent = {"id": "a", "toolNames": ["bash", "ls", "glob", "calc"], "mcpConfigs": servers}
    document, _, notes = load_data({"name": "n", "agents": [agent], "tasks": []}, known_tools=known)
    assert document.agents[0].tools == ["shell", "list_files", "git/log", "browser/*"]
    assert [note.split(": ")[1] for note in notes] == ["calc.", "git/blame.", "browser."]

    agent = {"id": "a", "tools": ["bash", "read_url", "backtest"], "skills": []}
    document, _, _ = load_data({"name": "n", "agents": [agent], "tasks": []}, known_tools=known)
    assert document.agents[0].tools == ["shell", "web_fetch"]
