import { expect, test } from "vitest";
import type { Task } from "../../graph/document";
import type { RunTask } from "../run";
import { planOf, spansOf } from "./spans";
import { stateAt } from "./windingBack";

const at = (seconds?: number) =>
  seconds === undefined ? null : new Date(seconds * 1000).toISOString().replace("Z", "000+00:00");

type Row = [id: string, parents: string[], status: string, start?: number, end?: number, more?: object];

function timed(rows: Row[], end: number) {
  const definitions = rows.map(([id, depends_on, , , , more]) => [id, { id, depends_on, ...more }]);
  const tasks = rows.map(([id, , status, start, end, more]) => [
    id,
    { id, status, started_at: at(start), finished_at: at(end), blocked_by: [], ...more },
  ]);
  const run = { started_at: at(0), finished_at: at(end) };
  return spansOf(
    planOf(new Map(definitions as [string, Task][])),
    new Map(tasks as [string, RunTask][]),
    run,
    {},
  );
}

test("the critical path follows the latest parent, through a fallback and past a skipped task", () => {
  const { spans, total } = timed(
    [
      ["join", ["quick", "skipped"], "completed", 9, 10],
      ["quick", [], "completed", 0, 4],
      ["slow", [], "failed", 1, 3, { fallback: "spare" }],
      ["spare", [], "completed", 3, 7],
      ["skipped", ["slow"], "skipped"],
    ],
    10,
  );
  const critical = [...spans.values()].filter((span) => span.isCritical).map(({ task }) => task.id);
  expect(critical).toEqual(["slow", "spare", "join"]);
  expect([spans.get("join")?.ready, spans.get("slow")?.ready, total]).toEqual([7000, 0, 10_000]);
});

test("a task is shown as it was at each moment", () => {
  const { spans } = timed(
    [
      ["ask", [], "failed", 1, 6],
      ["next", ["ask"], "blocked", undefined, undefined, { blocked_by: ["ask"] }],
    ],
    6,
  );
  const question = [{ isQuestion: true, start: 2000, end: 4000 }];
  const statuses = [500, 1500, 3000, 5000, 6000].map((time) =>
    [...spans.values()].map((span) => (stateAt(span, question, time) ?? span.task).status).join(),
  );
  expect(statuses).toEqual([
    "pending,pending",
    "running,pending",
    "waiting,pending",
    "running,pending",
    "failed,blocked",
  ]);
});

test("a chain of 10,000 needs no recursion", () => {
  const rows = Array.from(
    { length: 10_000 },
    (_, n): Row => [`t${n}`, n ? [`t${n - 1}`] : [], "completed", n, n + 1],
  );
  expect([...timed(rows, 10_000).spans.values()].every((span) => span.isCritical)).toBe(true);
});
