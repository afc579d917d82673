"""The manual's examples work, its links lead somewhere, and its reference pages leave nothing out."""

import re
from pathlib import Path

import pytest
import typer.main
import yaml

from editor.graph.formats.reading import read
from editor.graph.loading import parse_document
from editor.graph.schema import Document
from swarm_site.cli import app

ROOT = Path(__file__).parents[2]
README = ROOT / "README.md"
TOPICS = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", *TOPICS]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def graph_examples():
    """Each YAML block that is a graph, some of a graph's keys, or a list of tasks."""
    for page in PAGES:
        blocks = [text for language, text in FENCE.findall(page.read_text()) if language == "yaml"]
        for number, text in enumerate(blocks, 1):
            data = yaml.safe_load(text)
            if isinstance(data, list) or data.keys() & Document.model_fields.keys():
                yield pytest.param(text, id=f"{page.stem}-{number}")


@pytest.mark.parametrize("text", list(graph_examples()))
def test_whole_graphs_run_and_excerpts_fit_the_schema(site, text):
    data = yaml.safe_load(text)
    if isinstance(data, list) or not {"name", "tasks"} <= data.keys():
        parse_document(
            {"name": "excerpt", "tasks": []} | ({"tasks": data} if isinstance(data, list) else data)
        )
        return
    document = parse_document(read(text.encode()))
    inputs = {each.name: "1" for each in document.variables if each.required and each.default_value is None}
    run = site.finish(document.as_json(), inputs=inputs, rehearsal=True)
    assert run["status"] == "completed", run["reason"]


def test_links_lead_to_a_file_and_a_heading():
    def leads_somewhere(page, link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [
        (page.name, link) for page in PAGES for link in links(page) if not leads_somewhere(page, link)
    ] == []


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in TOPICS} - set(links(README)) == set()


def test_every_command_and_setting_is_in_its_reference():
    commands = re.findall(r"^\| `swarm ([\w-]+)", (ROOT / "docs/commands.md").read_text(), re.MULTILINE)
    assert set(commands) == set(typer.main.get_command(app).commands)
    read_by_the_app = re.findall(r'\(\s*"(SWARM_\w+)"', (ROOT / "swarm_site/settings.py").read_text())
    assert read_by_the_app
    assert [name for name in read_by_the_app if name not in (ROOT / "docs/settings.md").read_text()] == []
