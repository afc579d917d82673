"""LangGraph's side of the comparison. Reads one graph a line, and prints what running it took."""

import asyncio
import json
import operator
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph


class State(TypedDict):
    # Only the latest answer: a state that kept them all would make each checkpoint larger than the last.
    latest: Annotated[str, lambda _, answer: answer]
    count: Annotated[int, operator.add]


def node(model: ChatOpenAI, task: dict[str, Any]) -> Callable[[State], Awaitable[dict[str, Any]]]:
    async def work(state: State) -> dict[str, Any]:
        if "seconds" in task:
            await asyncio.sleep(task["seconds"])
        elif "agent_id" in task:
            prompt = [("system", "Your role: Writer"), ("user", f"{task['id']}\n\n{state['latest']}")]
            return {"latest": (await model.ainvoke(prompt)).content, "count": 1}
        return {"latest": task["id"], "count": 1}

    return work


async def measure(model: ChatOpenAI, document: dict[str, Any]) -> dict[str, float]:
    config = {
        "configurable": {"thread_id": "1"},
        "recursion_limit": len(document["tasks"]) + 1,
        "max_concurrency": document["max_concurrency"],
    }
    with tempfile.TemporaryDirectory() as folder:
        async with AsyncSqliteSaver.from_conn_string(f"{folder}/checkpoints.sqlite3") as saver:
            await saver.setup()
            building, builder = time.perf_counter(), StateGraph(State)
            for task in document["tasks"]:
                builder.add_node(task["id"], node(model, task))
                parents = task["depends_on"] or [START]
                builder.add_edge(parents if parents[1:] else parents[0], task["id"])
            graph = builder.compile(checkpointer=saver)
            started = time.perf_counter()
            state = await graph.ainvoke({"latest": "", "count": 0}, config, durability="sync")
            ended = time.perf_counter()
        stored = sum(path.stat().st_size for path in Path(folder).iterdir())  # noqa: ASYNC240 - after the clock
    assert state["count"] == len(document["tasks"])
    return {"running": ended - started, "whole": ended - building, "stored": stored}


async def main() -> None:
    model = ChatOpenAI(model="m", streaming=True, stream_usage=True)
    for line in sys.stdin:
        print(json.dumps(await measure(model, json.loads(line))), flush=True)


asyncio.run(main())
