/** When each task was ready, began and ended, worked out from its row. Times are milliseconds into the run. */

import type { Task } from "../../graph/document";
import type { RunTask } from "../run";

export interface Span {
  task: RunTask;
  /** When the last of the tasks that it waits for settled, and which that was. */
  ready?: number;
  after?: Span;
  start?: number;
  /** Where its bar stops, which for an unfinished task is as far as it has come. */
  until?: number;
  /** When it took its present status, if that is final. */
  settled?: number;
  isCritical: boolean;
}

export interface RunTimes {
  started_at: string | null;
  finished_at: string | null;
}

/** Date.parse drops the microseconds, by which tasks with no model are told apart. */
const moment = (time: string) => Date.parse(time) + Number(time.slice(23, 26)) / 1000;

export function clockOf({ started_at }: RunTimes) {
  const origin = started_at ? moment(started_at) : 0;
  return (time?: string | null) => (time ? Math.max(0, moment(time) - origin) : undefined);
}

/** A fallback waits for its task, and that task's children wait for both. */
function awaitedBy(definitions: Map<string, Task>) {
  const awaited = new Map<string, Set<string>>();
  for (const { id, depends_on } of definitions.values()) {
    const parents = new Set(depends_on);
    for (const parent of parents) parents.add(definitions.get(parent)?.fallback || parent);
    awaited.set(id, parents);
  }
  for (const { id, fallback } of definitions.values()) if (fallback) awaited.get(fallback)?.add(id);
  return awaited;
}

/** Each task after all that it waits for. */
export function planOf(definitions: Map<string, Task>) {
  const awaited = awaitedBy(definitions);
  const children = new Map([...awaited.keys()].map((id) => [id, [] as string[]]));
  for (const [id, parents] of awaited) for (const parent of parents) children.get(parent)?.push(id);
  const left = new Map([...awaited].map(([id, parents]) => [id, parents.size]));
  const order = [...left.keys()].filter((id) => !left.get(id));
  for (const id of order) {
    for (const child of children.get(id) ?? []) {
      left.set(child, (left.get(child) ?? 0) - 1);
      if (!left.get(child)) order.push(child);
    }
  }
  return order.map((id) => ({ id, parents: [...(awaited.get(id) ?? [])] }));
}

export function spansOf(
  plan: ReturnType<typeof planOf>,
  tasks: Map<string, RunTask>,
  run: RunTimes,
  lastActive: Record<string, string>,
  now?: number,
) {
  const clock = clockOf(run);
  const spans = new Map<string, Span>();
  let last: Span | undefined;
  for (const { id, parents } of plan) {
    const task = tasks.get(id);
    if (!task) continue;
    const span: Span = { task, start: clock(task.started_at), ready: 0, isCritical: false };
    for (const parent of parents.map((name) => spans.get(name))) {
      if (parent?.settled === undefined) span.ready = span.start === undefined ? undefined : span.ready;
      else if (span.ready !== undefined && parent.settled >= span.ready) {
        [span.ready, span.after] = [parent.settled, parent];
      }
    }
    if (task.status === "skipped") span.settled = span.ready ?? 0;
    else if (task.status === "blocked") span.settled = spans.get(task.blocked_by[0] ?? "")?.settled ?? 0;
    else if (task.status === "cancelled") span.settled = clock(run.finished_at);
    else if (task.status === "completed" || task.status === "failed")
      span.settled = clock(task.finished_at) ?? 0;
    if (span.start !== undefined) {
      const isGoing = task.status === "running" || task.status === "waiting";
      const stopped = clock(task.finished_at) ?? clock(Object.hasOwn(lastActive, id) ? lastActive[id] : null);
      span.until = Math.max(span.start, (isGoing ? now : undefined) ?? stopped ?? span.settled ?? 0);
      span.ready = Math.min(span.ready ?? span.start, span.start);
      if (span.until >= (last?.until ?? 0)) last = span;
    }
    spans.set(id, span);
  }
  const total = Math.max(last?.until ?? 0, clock(run.finished_at) ?? now ?? 0, 0.001);
  // The task that ended last, the one that it waited for longest, and so on back to the start.
  for (let link = last; link; link = link.after) link.isCritical = link.start !== undefined;
  return { spans, total };
}
