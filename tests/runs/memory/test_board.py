from tests.graphs import task
from tests.installation import task_of
from tests.provider import Reply
from tests.reruns import rerun, reused
from tests.tool_use import script_tools, told, tool_graph, use

BOARD = ["board_read", "board_write"]


def board_of(site, run, **parameters):
    entries = site.api.get(f"runs/{run['id']}/board/", params=parameters).json()["entries"]
    return [(each["name"], each["version"], each["text"], each["task_id"]) for each in entries]


def test_parallel_writers_never_overwrite_each_other(site, provider):
    turns = {
        name: [
            use("board_write", name="plan", text=name),
            use("board_write", name="log", text=name, append=True),
        ]
        for name in "abc"
    }
    script_tools(
        provider,
        **turns,
        last=[use("board_write", name="plan", text="agreed", replaces=1), use("board_read")],
    )
    run = site.finish(tool_graph(*map(task, "abc"), task("last", *"abc"), tools=BOARD))

    [final, (_, _, winner, author)] = board_of(site, run, name="plan")
    assert (final, author) == (("plan", 2, "agreed", "last"), winner)
    for loser in set("abc") - {winner}:
        assert (
            f'Nothing was written. It is now "plan", version 1, by agent writer in task {winner}'
            in told(provider, loser)[0]
        )
    [(_, version, log, _), latest] = board_of(site, run)
    assert (version, sorted(log.split()), latest) == (3, ["a", "b", "c"], final)
    assert '"plan", version 2, by agent writer in task last\n\nagreed' in told(provider, "last")[1]


def test_the_board_outlasts_a_resume_and_decides_reuse(site, provider):
    def document(text):
        post = {
            "id": "post",
            "type": "TOOL",
            "tool": "board_write",
            "arguments": {"name": "price", "text": text},
        }
        reader = task("reader", "writer", include_upstream=False, max_retries=0)
        return tool_graph(post, task("writer", "post"), reader, tools=BOARD)

    script_tools(provider, writer=[use("board_write", name="note", text="kept")], reader=[use("board_read")])
    working = provider.script
    provider.script = lambda call: Reply(status=400) if call.prompt == "reader" else working(call)
    failed = site.finish(document("5"))
    provider.script = working
    site.steer(failed["id"], "resume")
    first = site.wait_for_run(failed["id"], "completed")
    assert "kept" in told(provider, "reader")[0]

    same = rerun(site, provider, first, document("5"))
    assert not provider.calls
    assert (
        board_of(site, same)
        == board_of(site, first)
        == [("note", 1, "kept", "writer"), ("price", 1, "5", "post")]
    )
    changed = rerun(site, provider, same, document("6"))
    assert "writer" in reused(changed)
    assert not task_of(changed, "reader")["reused"]
    assert told(provider, "reader")[0].endswith("6")
