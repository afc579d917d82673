import type { TaskState } from "../../canvas/taskStates";
import type { Document } from "../../graph/document";
import { boundsOf, taskBox } from "../../graph/geometry";
import { layOut, placeMissing } from "../../graph/layout";
import type { RunTask } from "../run";

/** Tasks that a planner adds belong between others, so those have to make room. */
export function withGrowthPlaced(document: Document): Document {
  const { tasks } = document;
  const hasGrown = tasks.some(({ type }) => type === "PLANNER") && tasks.some(({ position }) => !position);
  if (!hasGrown) return placeMissing(document);
  return {
    ...document,
    tasks: layOut(tasks, boundsOf(tasks.filter(({ position }) => position).map(taskBox))),
  };
}

const explained = new WeakMap<RunTask, TaskState>();

/** A skipped task's card says why, where another's shows its progress. */
export function cardState(task?: RunTask): TaskState | undefined {
  if (task?.status !== "skipped") return task;
  if (!explained.has(task))
    explained.set(task, { ...task, progress: task.reason.replace(/^Skipped because |\.$/g, "") });
  return explained.get(task);
}
