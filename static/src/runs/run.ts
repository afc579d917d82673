import { api } from "../api/client";
import type { Schemas } from "../api/types";
import type { Task } from "../graph/document";

export type Run = Schemas["RunDetail"];
export type RunListing = Schemas["RunListing"];
export type RunTask = Run["tasks"][number];
export type TaskDetail = Schemas["TaskDetail"];
export type Step = TaskDetail["steps"][number];
export type Part = TaskDetail["parts"][number];
export type PartName = TaskDetail["trail"][number];
export type StepDetail = Schemas["StepDetail"];
export type Departure = Pick<
  Schemas["RunRequestRequest"],
  "reuse" | "from_task" | "up_to" | "step" | "alone" | "use_pins"
>;
export type Usage = Run["usage"];

export const isActive = ({ status }: Pick<Run, "status">) => status === "queued" || status === "running";

/** What became of a failure that blocked nothing. The server speaks for a result that stands in. */
export function handlingOf(task: RunTask, definition?: Task) {
  if (task.stand_in) return task.reason;
  return definition?.on_failure === "skip" ? "The run goes on, and its children see it as skipped." : "";
}

/** Work that was started on a guess, for a task whose turn never came. */
export const isDiscardedGuess = ({ status, usage, unpriced_calls }: RunTask) =>
  (status === "skipped" || status === "blocked") && (usage.input_tokens !== null || unpriced_calls > 0);

export const startRun = (graphId: string, body: Schemas["RunRequestRequest"]) =>
  api.post<Run>(`graphs/${graphId}/runs/?summaries=false`, { version: "draft", ...body });

export const editorPath = (graphId: string, taskId?: string) =>
  `/graphs/${graphId}/${taskId === undefined ? "" : `?${new URLSearchParams({ task: taskId })}`}`;

/** The page leaves summaries out, and fetches one task's when it is selected. */
export const runPath = (id: string, action = "") => `runs/${id}/${action && `${action}/`}?summaries=false`;
