import type { ComponentType } from "react";
import type { Task, TaskType } from "../../graph/document";
import type { Problem } from "../problems/checking";
import { SingleForm } from "./SingleForm";

export interface TaskFormProps<Kind extends Task = Task> {
  task: Kind;
  /** This task's problems. Pass them to `Keyed`, which shows those of its field. */
  problems: Problem[];
}

/** The fields of each type of task. The panel adds those that all types share. */
export const TASK_FORMS: {
  [Type in TaskType]?: ComponentType<TaskFormProps<Extract<Task, { type?: Type }>>>;
} = {
  SINGLE: SingleForm,
};
