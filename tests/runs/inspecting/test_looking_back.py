"""Searching, comparing and exporting."""

import base64
import json

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from runs import controls
from runs.comparing.texts import passages
from runs.finding import search
from runs.models import Run, RunWords
from tests.graphs import graph, task
from tests.tool_use import GRANTED, script_tools, use


def found(api, text):
    return {run["id"]: run["excerpt"] for run in api.get("/api/runs/", {"search": text}).json()["results"]}


@pytest.mark.parametrize("few", [search.FEW, 0])
def test_search_finds_every_kind_of_text_and_follows_changes(api, outsider_api, queue, monkeypatch, few):
    monkeypatch.setattr(search, "FEW", few)
    run, other = queue(), queue()
    Run.objects.filter(id=run.id).update(inputs={"city": "Zürich"}, output="Margins rose to 12.5%")
    run.tasks.filter(task_id="t0").update(summary="filler " * 9000 + "贵州茅台的股价上涨了 invoices")
    run.tasks.filter(task_id="t1").update(error="Quota exceeded")
    other.tasks.update(summary="台股 margins 12")
    for text in (
        "ZURICH",
        "茅台",
        "茅台的股价",
        "涨",
        "invoice",
        "quota margins",
        "12.5",
        '"quota" (exceeded*',
    ):
        assert list(found(api, text)) == [str(run.id)], text
    for text in ("台茅", "quota missing", "argins", "'\\ * OR NEAR(", "%"):
        assert found(api, text) == {}, text
    assert found(outsider_api, "quota") == {}
    assert found(api, "quota")[str(run.id)] == {
        "place": "t1",
        "before": "",
        "found": "Quota",
        "after": " exceeded",
    }

    run.tasks.update(error="Timeout")
    controls.cancel(run.id)
    assert (found(api, "quota"), list(found(api, "timeout"))) == ({}, [str(run.id)])
    run.delete()
    assert (found(api, "timeout"), RunWords.objects.count()) == ({}, 1)


def test_outsiders_see_nothing(api, outsider_api, queue, django_user_model):
    run, theirs = queue(), queue(graph(task("a"), name="theirs"))
    theirs.graph.owner = django_user_model.objects.get(username="outsider")
    theirs.graph.save()
    paths = [
        f"{run.id}/{path}"
        for path in ("timeline/", "timeline/task/", "export.md", "export.html", "export.json")
    ]
    paths += [
        f"{a.id}/compare/{b.id}/{end}" for a, b in [(run, theirs), (theirs, run)] for end in ("", "task/")
    ]
    for path in paths:
        assert [each.get(f"/api/runs/{path}").status_code for each in (api, outsider_api)] == [200, 404], path


@given(st.text("ab 茶\n."), st.text("ab 茶\n."))
def test_passages_rebuild_both_texts(before, after):
    cut = passages(before, after)
    assert ["".join(p.text for p in cut if p.change != other) for other in ("added", "removed")] == [
        before,
        after,
    ]


def test_exports_are_inert_whole_and_hold_no_key(site, provider):
    key, svg = provider.environment["OPENAI_API_KEY"], "<svg xmlns='http://www.w3.org/2000/svg'/>"
    answer = "**Bold** <script>alert(1)</script> ![x](http://example.com/x.png) ![chart](c.svg) [go](javascript:x)\n```"
    writes = [use("write_file", path="c.svg", content=svg), use("write_file", path="env", content=key)]
    script_tools(provider, answer, work=writes)
    document = graph(
        task("work", title="<b>A | B</b>", prompt_template="work {{ pasted }}"),
        variables=[{"name": "pasted"}],
        agents=[{"id": "writer", "tools": ["write_file"]}],
    )
    run = site.finish(document, grants=GRANTED, inputs={"pasted": f"with {key} 猕猴桃"})
    texts = {
        suffix: site.api.get(f"runs/{run['id']}/export.{suffix}").text for suffix in ("md", "html", "json")
    }
    for text in texts.values():
        assert (key in text, "with [secret] 猕猴桃" in text) == (False, True)
    assert [each["text"] for each in json.loads(texts["json"])["contents"].values()] == ["[secret]", svg]

    page = BeautifulSoup(texts["html"], "html.parser")
    assert page.select("script, b, link, a:not([href^='#'])") == []
    assert {image["src"] for image in page.select("img")} == {
        f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    }
    assert page.select_one(".prose strong").text == "Bold"
    shown = BeautifulSoup(MarkdownIt().enable("table").render(texts["md"]), "html.parser")
    assert (shown.select("script, b, img"), shown.select_one("td").text) == ([], "<b>A | B</b>")
    assert [heading.text for heading in shown.select("h2")] == ["Inputs", "Result", "Tasks", "Files"]

    assert site.swarm("export", run["id"][:8], "-o", "run.html").returncode == 0
    assert (site.folder / "run.html").read_text() == texts["html"]
    listed, excerpt = site.swarm("runs", "--search", "猕猴").stdout.splitlines()
    assert (listed.split()[0], excerpt.split()[0]) == (run["id"], "pasted:")
