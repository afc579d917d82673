"""Runs one saved graph again and again, and reads what it recalled and how it routed."""

from tests.graphs import graph, task

LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"
HELP_DESK = [
    {
        "id": "billing",
        "role": "Billing specialist",
        "system_prompt": "You handle customers' invoices and refunds.",
    },
    {
        "id": "network",
        "role": "Network engineer",
        "system_prompt": "You mend customers' routers and wifi. 路由器故障",
    },
    {
        "id": "accounts",
        "role": "Account manager",
        "system_prompt": "You handle customers' passwords and invoices.",
    },
    {"id": "front", "role": "Receptionist"},
]


def asking(*tasks, **keys):
    return graph(*tasks, variables=[{"name": "question"}], **keys)


def notebook(*more, **settings):
    return asking(task("Note", prompt_template="{{ question }}"), *more, memory={"enabled": True, **settings})


def help_desk(*more, agents=HELP_DESK, **routing):
    ticket = task(
        "Ticket", agent_id="auto", prompt_template="For this customer: {{ question }}", max_retries=0
    )
    return asking(ticket, *more, agents=agents, routing=routing)


class Saved:
    def __init__(self, site, document):
        self.site, self.id = site, site.create_graph(document)

    def start(self, question="", **body):
        reply = self.site.api.post(f"graphs/{self.id}/runs/", json={"inputs": {"question": question}, **body})
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def run(self, question="", **body):
        return self.site.wait_until_stopped(self.start(question, **body))

    def get(self, what, **parameters):
        return self.site.api.get(f"graphs/{self.id}/{what}/", params=parameters).json()

    def memories(self, **parameters):
        return self.get("memories", **parameters)["memories"]

    def weights(self):
        return {row["agent_id"]: row for row in self.get("routing/weights")}


def step_of(site, run, task_id, kind):
    return [step for step in site.steps(run["id"], task_id) if step["kind"] == kind][-1]


def recalled(site, run, task_id="Note"):
    return step_of(site, run, task_id, "recall")["result"]["memories"]
