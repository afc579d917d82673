"""LangGraph's side of the comparison. Reads one workload a line, and prints the seconds that it took."""

import asyncio
import json
import operator
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph


class State(TypedDict):
    # Only the latest answer: a state that kept them all would make each checkpoint larger than the last.
    latest: Annotated[str, lambda _, answer: answer]
    count: Annotated[int, operator.add]


def node(model: ChatOpenAI, name: str) -> Callable[[State], Awaitable[dict[str, Any]]]:
    async def call(state: State) -> dict[str, Any]:
        reply = await model.ainvoke(
            [("system", "Your role: Writer"), ("user", f"{name}\n\n{state['latest']}")]
        )
        return {"latest": reply.content, "count": 1}

    return call


async def measure(model: ChatOpenAI, document: dict[str, Any]) -> float:
    builder = StateGraph(State)
    for task in document["tasks"]:
        builder.add_node(task["id"], node(model, task["id"]))
        builder.add_edge(task["depends_on"][0] if task["depends_on"] else START, task["id"])
    config = {
        "configurable": {"thread_id": "1"},
        "recursion_limit": len(document["tasks"]) + 1,
        "max_concurrency": document["max_concurrency"],
    }
    with tempfile.TemporaryDirectory() as folder:
        async with AsyncSqliteSaver.from_conn_string(f"{folder}/checkpoints.sqlite3") as saver:
            await saver.setup()
            graph = builder.compile(checkpointer=saver)
            started = time.perf_counter()
            state = await graph.ainvoke({"latest": "", "count": 0}, config, durability="sync")
            seconds = time.perf_counter() - started
    assert state["count"] == len(document["tasks"])
    return seconds


async def main() -> None:
    model = ChatOpenAI(model="m", streaming=True, stream_usage=True)
    for line in sys.stdin:
        print(await measure(model, json.loads(line)), flush=True)


asyncio.run(main())
