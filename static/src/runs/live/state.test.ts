import { expect, test } from "vitest";
import type { Run, RunTask } from "../run";
import { type Delta, type RunEvent, startingState, withMessages, withSnapshot } from "./state";

const task = (id: string, status: string) => ({ id, status }) as RunTask;
const snapshot = (last_event: number, status: string, output: string | null = null) =>
  ({ last_event, status, output, tasks: [task("a", status), task("__proto__", "pending")] }) as Run;
const event = (number: number, ...tasks: RunTask[]): RunEvent => ({
  type: "event",
  number,
  run: {},
  tasks,
  steps: [],
});
const delta = (offset: number, text: string, task_id = "a"): Delta => ({
  type: "delta",
  task_id,
  key: "turn",
  attempt: 1,
  offset,
  text,
});
const watching = () => ({ ...startingState(snapshot(3, "running")), watched: "a" });

test("an event replaces only the tasks that it names", () => {
  const before = watching();
  const after = withMessages(before, [event(4, task("__proto__", "running"))]);
  expect(after.tasks.get("__proto__")?.status).toBe("running");
  expect(before.tasks.get("__proto__")?.status).toBe("pending");
  expect(after.tasks.get("a")).toBe(before.tasks.get("a"));
  expect(after.watchedRevision).toBe(before.watchedRevision);
});

test("neither an old event nor an old snapshot turns the run back", () => {
  const done = withMessages(watching(), [event(4, task("a", "completed")), event(3, task("a", "running"))]);
  expect(done.tasks.get("a")?.status).toBe("completed");
  expect(withSnapshot(done, snapshot(3, "running"))).toBe(done);
});

test("a snapshot brings the result, which no event carries", () => {
  expect(withSnapshot(watching(), snapshot(3, "running", "Done")).run.output).toBe("Done");
  expect(withSnapshot(watching(), snapshot(9, "failed")).tasks.get("a")?.status).toBe("failed");
});

test.each([
  ["appends, counting UTF-16 units", [delta(0, "🙂 "), delta(3, "hi")], "🙂 hi"],
  ["waits for a resend after a gap", [delta(0, "one"), delta(8, " three")], "one"],
  ["keeps its length during a resend", [delta(0, "one two"), delta(0, "one")], "one two"],
  ["takes a rewritten beginning", [delta(0, "<think>"), delta(0, "Yes")], "Yes"],
  ["ignores another task", [delta(0, "one"), delta(3, " two", "b")], "one"],
])("live text %s", (_, deltas, text) => {
  expect(withMessages(watching(), deltas).liveText.get("1:turn")).toBe(text);
});
