"""What a model might do in the data report example: the tool calls of each task, turn by turn."""

import json

from tests.provider import Reply

ORDERS = "inputs/synthetic-orders.csv"
CLEANING = f"""SELECT DISTINCT * REPLACE (upper(region[1]) || lower(region[2:]) AS region)
FROM '{ORDERS}' WHERE revenue IS NOT NULL"""
TOTALS = "SELECT count(*) AS orders, round(sum(revenue), 2) AS revenue, median(revenue) FROM 'clean.parquet'"
BY_REGION = "SELECT region, round(sum(revenue), 2) AS revenue FROM 'clean.parquet' GROUP BY 1 ORDER BY 2 DESC"
BY_MONTH = """SELECT date_trunc('month', order_date) AS month, round(sum(revenue), 2) AS revenue
FROM 'clean.parquet' GROUP BY 1 ORDER BY 1"""

TURNS = {
    "Clean": [
        [("table_profile", {"path": ORDERS})],
        [("sql", {"query": CLEANING, "save_as": "clean.parquet", "max_rows": 5})],
    ],
    "Statistics": [[("sql", {"query": TOTALS}), ("sql", {"query": BY_REGION, "save_as": "regions.csv"})]],
    "Charts": [
        [
            (
                "chart",
                {
                    "query": BY_MONTH,
                    "kind": "line",
                    "title": "Revenue by month",
                    "save_as": "charts/months.svg",
                },
            ),
            (
                "chart",
                {
                    "query": BY_REGION,
                    "kind": "bar",
                    "title": "Revenue by region",
                    "save_as": "charts/regions.svg",
                },
            ),
        ]
    ],
}
OPENINGS = {"Clean": "Prepare", "Statistics": "Work out", "Charts": "Draw"}


def script(report):
    """Each analyst makes its calls, and then answers with what the tools said. The writer answers `report`."""

    def answer(call):
        task = next((task for task, opening in OPENINGS.items() if call.prompt.startswith(opening)), None)
        if not task:
            return report
        messages = call.body["messages"]
        turn = sum(message["role"] == "assistant" for message in messages)
        if turn == len(TURNS[task]):
            return "\n\n".join(message["content"] for message in messages if message["role"] == "tool")
        calls = [
            {"index": n, "id": f"{turn}-{n}", "function": {"name": name, "arguments": json.dumps(arguments)}}
            for n, (name, arguments) in enumerate(TURNS[task][turn])
        ]
        return Reply(deltas=[{"tool_calls": calls}], finish_reason="tool_calls")

    return answer
