"""Reads and works the editor as a person would."""

from playwright.sync_api import expect

from tests.graphs import graph, task


def placed(task_id, x, y, *parents, **keys):
    return task(task_id, *parents, position={"x": x, "y": y}, **keys)


def three_in_a_row(**keys):
    return graph(placed("A", 0, 0), placed("B", 300, 0, "A"), placed("C", 600, 0, "B"), **keys)


class Editor:
    def __init__(self, page, site, graph_id, navigate=True):
        self.page, self.site, self.graph_id = page, site, graph_id
        self.cards = page.locator("[data-task-id]")
        self.announcer = page.locator("#announcer")
        if navigate:
            page.goto(f"/graphs/{graph_id}/")
        page.get_by_role("application").wait_for()

    @classmethod
    def open(cls, page, site, document):
        return cls(page, site, site.create_graph(document))

    @classmethod
    def arrive(cls, page, site):
        """After a click that leads to a graph."""
        page.wait_for_url("**/graphs/*/")
        return cls(page, site, page.url.split("/")[-2], navigate=False)

    def second_tab(self):
        return Editor(self.page.context.new_page(), self.site, self.graph_id)

    def card(self, task_id):
        escaped = task_id.replace("\\", "\\\\").replace('"', '\\"')
        return self.page.locator(f'[data-task-id="{escaped}"]')

    def port(self, task_id, side):
        return self.card(task_id).locator(f'[data-port="{side}"]')

    def connection(self, source, target):
        return self.page.locator(f'[data-source="{source}"][data-target="{target}"]')

    def field(self, label):
        return self.page.get_by_role("complementary", name="Inspector").get_by_label(label, exact=True)

    def retitle(self, task_id, title):
        self.card(task_id).click()
        self.field("Title").fill(title)

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def expect_state(self, state):
        expect(self.page.locator("[data-save-state]")).to_have_attribute("data-save-state", state)

    def saved(self):
        """The server's document, once the page says that it has everything."""
        self.expect_state("saved")
        return self.site.api.get(f"graphs/{self.graph_id}/").json()["document"]

    def saved_tasks(self, key, default=None):
        return {task["id"]: task.get(key, default) for task in self.saved()["tasks"]}

    def saved_parents(self):
        return self.saved_tasks("depends_on", [])
