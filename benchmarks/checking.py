"""Times loading and checking a graph at its usual size and at ten times that."""

import time
import tracemalloc

from editor.graph.loading import parse_document
from editor.graph.validation import find_problems
from tests.graphs import chain


def check_chain(length: int, expression: str, label: str) -> float:
    """Each task names a far ancestor. The label makes its template one that was never compiled."""
    data = chain(length)
    for number, task in enumerate(data["tasks"][1:], 1):
        task["prompt_template"] = (
            f"{label} {length} {number} {{{{ {expression.format(f't{number // 2}')} }}}}"
        )
    start = time.process_time()
    if problems := find_problems(parse_document(data)):
        raise SystemExit(problems[0].message)
    return time.process_time() - start


def main() -> None:
    print("| Loading and checking | 1,000 tasks | 10,000 tasks |\n|---|---|---|")
    for name, expression in (("Plain names", "{}"), ("A filter in every prompt", "{} | trim")):
        seconds = [f"{check_chain(length, expression, 'timed'):.2f} s" for length in (1000, 10_000)]
        print(f"| {name} | {' | '.join(seconds)} |")
    peaks = []
    for length in (1000, 10_000):
        tracemalloc.start()
        check_chain(length, "{}", "weighed")
        peaks.append(f"{tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB")
        tracemalloc.stop()
    print(f"| Peak memory, plain names | {' | '.join(peaks)} |")


if __name__ == "__main__":
    main()
