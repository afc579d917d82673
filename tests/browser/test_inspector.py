from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.editor import Editor, placed, three_in_a_row
from tests.browser.mouse import drag
from tests.graphs import graph


def show(page, tab):
    page.get_by_role("tab", name=tab).click()


def test_completion_offers_exactly_the_visible_names(page, site):
    tasks = [placed("task-1", 0, 0), placed("B", 300, 0, "task-1"), placed("Apart", 0, 200)]
    editor = Editor.open(page, site, graph(*tasks, variables=[{"name": "topic"}]))
    editor.card("B").click()
    editor.field("Prompt").fill("")
    page.keyboard.type('As {"a":{"b":1}} on {{')
    expect(page.locator(".cm-completionLabel")).to_have_text(["topic", "task-1"])
    assert_accessible(page)
    page.get_by_role("listbox").get_by_text("task-1").click()
    expect(page.locator(".jinja-tag")).to_have_text(['{{ tasks["task-1"] }}'])
    assert editor.saved_tasks("prompt_template")["B"] == 'As {"a":{"b":1}} on {{ tasks["task-1"] }}'
    expect(page.get_by_text("No problems")).to_be_visible()


def test_problems_show_as_you_type_and_offer_their_remedy(page, site):
    editor = Editor.open(page, site, graph(placed("A", 0, 0), placed("B", 300, 0)))
    editor.card("B").click()
    editor.field("Prompt").fill("{{ A }} {{ city }}")
    expect(editor.card("B").get_by_role("img", name="not an ancestor")).to_be_visible()
    expect(page.locator(".jinja-fault")).to_have_text(["A", "city"])

    editor.card("A").click()
    page.get_by_role("button", name="2 problems").click()
    assert_accessible(page)
    page.get_by_role("button", name='unknown name "city"').click()
    expect(editor.field("Id")).to_have_value("B")
    expect(editor.field("Prompt")).to_be_focused()

    page.get_by_role("button", name="Connect A → B").click()
    page.get_by_role("button", name="Add the input “city”").click()
    expect(page.get_by_text("No problems")).to_be_visible()
    expect(editor.card("B").get_by_role("img", name="not an ancestor")).to_have_count(0)
    assert editor.saved_parents()["B"] == ["A"]


def test_the_preview_is_what_the_model_got(page, site, provider):
    second = placed("B", 300, 0, "A", prompt_template="About {{ city }}.")
    editor = Editor.open(page, site, graph(placed("A", 0, 0), second, variables=[{"name": "city"}]))

    def preview():
        editor.card("B").click()
        page.get_by_text("Preview", exact=True).click()
        return page.get_by_role("region", name="User message").locator(".verbatim")

    message = preview()
    page.get_by_text("Try other inputs").click()
    editor.field("city").fill("Lima")
    expect(message).to_have_text('About Lima. ## A [the answer of "A"]')

    run = site.api.post(f"graphs/{editor.graph_id}/runs/", json={"inputs": {"city": "{{ Oslo }}"}}).json()
    site.wait_for_run(run["id"], "completed")
    page.reload()
    assert preview().text_content() == provider.calls[-1].prompt
    assert_accessible(page)


def test_renaming_rewrites_references_and_can_be_undone(page, site):
    document = three_in_a_row(variables=[{"name": "topic"}])
    document["tasks"][1]["prompt_template"] = "A topic: {{ A }} {{ topic }}"
    editor = Editor.open(page, site, document)

    def rename(label, name):
        editor.field(label).fill(name)
        editor.press("Enter")

    editor.card("A").click()
    rename("Id", "topic")
    expect(page.get_by_text('The variable "topic" already has that name.')).to_be_visible()
    rename("Id", "市场 1")
    expect(editor.card("市场 1")).to_be_visible()
    expect(editor.field("Id")).to_be_focused()

    page.get_by_role("button", name="Edit this agent").click()
    rename("Id", "poet")
    expect(editor.card("B")).to_contain_text("poet")
    show(page, "Inputs")
    page.get_by_role("button", name="topic Text").click()
    rename("Name", "theme")
    editor.card("B").click()
    expect(editor.field("Prompt")).to_have_text('A topic: {{ tasks["市场 1"] }} {{ theme }}')
    assert editor.saved_parents()["B"] == ["市场 1"]

    for _ in range(3):
        page.get_by_role("button", name="Undo").click()
    assert editor.saved_tasks("prompt_template")["B"] == "A topic: {{ A }} {{ topic }}"


def test_pasted_tasks_name_each_other(page, site):
    editor = Editor.open(
        page, site, graph(placed("A", 0, 0), placed("B", 300, 0, "A", prompt_template="A {{ A }}"))
    )
    editor.card("A").click()
    editor.press("Control+a", "Control+d")
    expect(editor.cards).to_have_count(4)
    assert editor.saved_tasks("prompt_template")["B_2"] == "A {{ A_2 }}"


def test_forms_store_only_what_is_valid(page, site):
    editor = Editor.open(page, site, three_in_a_row())
    editor.card("C").click()
    page.get_by_text("Earlier answers", exact=True).click()
    page.get_by_role("button", name="Add an alias").click()
    editor.field("Stands for").select_option("A")
    page.get_by_label("Append parents").uncheck()

    page.get_by_role("button", name="Use a new agent").click()
    expect(editor.field("Role")).to_be_focused()
    page.keyboard.type("Critic")
    editor.field("System prompt").fill("Doubt {{ answer }}")
    model = page.locator("datalist option").first.get_attribute("value")
    editor.field("Model").fill(model)
    editor.field("Temperature").press_sequentially("0.5")
    editor.field("Token limit").fill("-3")
    expect(page.get_by_text("Enter a whole number from 1.")).to_be_visible()
    assert_accessible(page)

    show(page, "Inputs")
    page.get_by_role("button", name="New input").click()
    editor.field("Type").select_option("Choice")
    editor.field("Choices").fill("dry\n\nwarm ")
    editor.field("Default").select_option("warm")
    assert_accessible(page)
    show(page, "Graph")
    editor.field("Model calls at once").fill("2")

    saved = editor.saved()
    critic = {"id": "agent_1", "role": "Critic", "system_prompt": "Doubt {{ answer }}"}
    assert saved["agents"][1] == critic | {"model": site.environment["SWARM_MODEL"], "temperature": 0.5}
    choice = {"type": "choice", "choices": ["dry", "warm"], "required": True, "default_value": "warm"}
    assert saved["variables"] == [{"name": "input_1", **choice}]
    last = saved["tasks"][2]
    assert (last["agent_id"], last["input_from"], last["include_upstream"]) == (
        "agent_1",
        {"answer": "A"},
        False,
    )
    assert saved["max_concurrency"] == 2


def test_the_library(page, site):
    editor = Editor.open(page, site, graph(placed("A", 0, 0), agents=[{"id": "writer", "role": "Beekeeper"}]))
    show(page, "Agents")
    page.get_by_role("button", name="writer Beekeeper").click()
    page.get_by_role("button", name="Save as a card").click()
    page.get_by_label("When to use it").fill("For hives.")
    page.get_by_role("button", name="Save card").click()

    editor = Editor.open(page, site, graph(placed("A", 0, 0)))
    cards = page.get_by_role("list", name="Agent cards")
    show(page, "Library")
    expect(cards).to_contain_text("For hives.")
    assert_accessible(page)
    drag(page, cards.get_by_text("Beekeeper"), editor.card("A"))
    drag(page, cards.get_by_text("Researcher", exact=True), (300, 560))
    expect(editor.cards).to_have_count(2)
    show(page, "Library")
    page.get_by_role("button", name="Add a task for Critic").press("Enter")
    show(page, "Library")
    page.get_by_role("button", name="Use Summariser for task_2").press("Enter")
    assert editor.saved_tasks("agent_id") == {"A": "writer_2", "task_1": "researcher", "task_2": "summariser"}

    page.get_by_role("button", name="Delete the card Beekeeper").click()
    expect(cards).not_to_contain_text("For hives.")
