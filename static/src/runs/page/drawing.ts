import type { TaskState } from "../../canvas/taskStates";
import type { Document, Task } from "../../graph/document";
import { boundsOf, taskBox } from "../../graph/geometry";
import { layOut, placeMissing } from "../../graph/layout";
import { handlingOf, type RunTask } from "../run";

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

function remarkOn(task: RunTask, definition?: Task) {
  if (task.status === "skipped") return task.reason.replace(/^Skipped because |\.$/g, "");
  return task.status === "failed" && handlingOf(task, definition) ? "handled" : "";
}

/** Where a card would show progress, it says what its task waits for, why it was skipped, or that its failure was handled. */
export function cardState(task?: RunTask, definition?: Task, wait = ""): TaskState | undefined {
  const progress = task && (remarkOn(task, definition) || (!task.progress && wait));
  if (!progress) return task;
  if (explained.get(task)?.progress !== progress) explained.set(task, { ...task, progress });
  return explained.get(task);
}
