/** What a pending task waits for. */

import type { Task } from "../graph/document";
import { fallbackOwners } from "../graph/fallbacks";
import { ancestorsOf, topologyOf } from "../graph/topology";
import type { RunState } from "../runs/live/state";

export type Wait =
  { on: "parents" | "failure"; ids: string[] } | { on: "breakpoint" | "pause" | "step" | "worker" | "slot" };

export type WaitOf = (task: Task, state: Pick<RunState, "run" | "tasks">) => Wait;

const UNSETTLED = new Set(["pending", "running", "waiting"]);

/** Made once for a graph, since every card asks whenever the run moves. */
export function waitsIn(definitions: Task[]): WaitOf {
  const owners = fallbackOwners(definitions);
  const withBreakpoints = definitions.filter((task) => task.breakpoint);
  const spans = new Map<string, Set<string>>();
  const span = (last: string) =>
    spans.get(last) ?? spans.set(last, ancestorsOf(topologyOf(definitions), last).add(last)).get(last);

  return (task, { run, tasks }) => {
    const unsettled = ({ depends_on = [] }: Task) =>
      [...new Set(depends_on)].filter((id) => UNSETTLED.has(tasks.get(id)?.status ?? ""));
    const isReady = (each: Task) =>
      !unsettled(each).length &&
      (!owners.has(each.id) || tasks.get(owners.get(each.id)?.id ?? "")?.status === "failed");
    const { only, up_to, passed } = run.course;
    const isLeftOut = ({ id }: Task) => (only ? !only.includes(id) : up_to && !span(up_to)?.has(id));
    const isAtBreakpoint = (each: Task) => {
      const { status, started_at } = tasks.get(each.id) ?? {};
      return each.breakpoint && status === "pending" && !started_at && isReady(each);
    };
    const isPausingRun = (each: Task) =>
      isAtBreakpoint(each) && !passed.includes(each.id) && !isLeftOut(each);

    if (!isReady(task)) {
      const owner = owners.get(task.id);
      return owner ? { on: "failure", ids: [owner.id] } : { on: "parents", ids: unsettled(task) };
    }
    if (run.status === "paused" || run.request === "pause")
      return { on: isAtBreakpoint(task) ? "breakpoint" : "pause" };
    if (run.status === "queued") return { on: "worker" };
    if (isLeftOut(task)) return { on: "step" };
    if (only) return { on: "slot" }; // A step passes breakpoints.
    if (isPausingRun(task)) return { on: "breakpoint" };
    return { on: withBreakpoints.some(isPausingRun) ? "pause" : "slot" };
  };
}

const BRIEFLY = {
  breakpoint: "at its breakpoint",
  pause: "ready, but paused",
  step: "ready, for a later step",
  worker: "needs a worker",
  slot: "needs a free slot",
};

/** Short enough for a card. */
export function describeWait(wait: Wait, titleById: (id: string) => string) {
  if (!("ids" in wait)) return BRIEFLY[wait.on];
  const [first = "", ...others] = wait.ids;
  if (wait.on === "failure") return `if ${titleById(first)} fails`;
  return `needs ${titleById(first)}${others.length ? ` +${others.length}` : ""}`;
}
