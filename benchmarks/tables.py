"""Times the data report's tool calls, one after another, on a table and on one with ten times the rows.

Every trial starts cold: with no process running and nothing cached.
"""

import random
import statistics
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import psutil

from runs.tools import catalog
from runs.tools.isolation import parent
from tests.data_report import ORDERS, TURNS
from tests.tool_folder import ToolFolder

ROWS, TRIALS = 30_000, 5
HEADER = (
    "order_id,order_date,customer,region,channel,category,product,units,unit_price,discount,revenue,returned"
)
PRODUCTS = [
    ("Coffee", "Espresso beans", 18.5),
    ("Coffee", "Filter blend", 12.9),
    ("Tea", "Green tea", 8.4),
    ("Tea", "Black tea", 6.75),
    ("Equipment", "Hand grinder", 54.0),
    ("Equipment", "Kettle", 39.95),
]


def orders(count: int) -> str:
    """Made-up orders, with a few repeats, gaps and slips of letter case."""
    chance, lines = random.Random(1), [HEADER]
    while len(lines) <= count:
        category, product, price = chance.choice(PRODUCTS)
        units, discount = chance.randint(1, 12), chance.choice([0, 0, 0, 0.05, 0.1, 0.2])
        region = chance.choice(["North", "North", "North", "South", "South", "East", "East", "West"])
        cells = [
            f"{len(lines):07}",
            date(2025, 1, 1) + timedelta(days=int(364 * (len(lines) / count) ** 0.8)),
            f"C{chance.randrange(count // 3):05}",
            region.lower() if chance.random() < 0.04 else region,
            chance.choice(["Web", "Web", "Shop", "Wholesale"]),
            *(category, product, units, price, discount),
            "" if chance.random() < 0.02 else f"{units * price * (1 - discount):.2f}",
            str(chance.random() < 0.06).lower(),
        ]
        lines += [",".join(map(str, cells))] * (2 if chance.random() < 0.03 else 1)
    return "\n".join(lines[: count + 1]) + "\n"


def trial(table: bytes) -> tuple[float, int]:
    """Seconds in all, and the bytes of memory that the table process holds at the end."""
    parent.retire_all()
    with tempfile.TemporaryDirectory() as root:
        folder = ToolFolder(Path(root))
        folder.write(ORDERS, table)
        started = time.perf_counter()
        for name, arguments in (call for turns in TURNS.values() for turn in turns for call in turn):
            folder.call(name, **arguments)
        seconds = time.perf_counter() - started
    return seconds, sum(psutil.Process(child.pid).memory_info().rss for child in parent.idle)


def main() -> None:
    catalog.load("sql")
    print("| Rows | Median | Range | Memory held |\n|---|---|---|---|")
    medians = []
    for rows in (ROWS, 10 * ROWS):
        table = orders(rows).encode()
        seconds, memory = zip(*(trial(table) for _ in range(TRIALS)), strict=True)
        medians.append(statistics.median(seconds))
        spread = f"{min(seconds):.2f} to {max(seconds):.2f} s"
        print(f"| {rows:,} | {medians[-1]:.2f} s | {spread} | {max(memory) / 2**20:.0f} MB |")
    print(f"\nTen times the rows took {medians[1] / medians[0]:.1f} times as long.")
    if medians[0] >= 1 or medians[1] > 10 * medians[0]:
        raise SystemExit("The target is under 1 s, and at most ten times that.")


if __name__ == "__main__":
    main()
