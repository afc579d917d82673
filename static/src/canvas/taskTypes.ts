import { Bot, type LucideIcon } from "lucide-react";
import type { Task, TaskType } from "../graph/document";

export interface TaskTypeInfo {
  label: string;
  hint: string;
  icon: LucideIcon;
  /** The keys of a new task of this type, given an agent that it may use. */
  blank(agentId: string): Omit<Task, "id">;
  /** The card's second and third lines. */
  byline(task: Task): string;
  gist(task: Task): string;
}

/** The palette, the command list and the cards are all drawn from this. */
export const TASK_TYPES: Record<TaskType, TaskTypeInfo> = {
  SINGLE: {
    label: "Task",
    hint: "One agent answers one prompt",
    icon: Bot,
    blank: (agentId) => ({ agent_id: agentId }),
    byline: (task) => task.agent_id || "No agent",
    gist: (task) => task.prompt_template || "No prompt yet",
  },
};

export const typeOf = (task: Task) => TASK_TYPES[task.type ?? "SINGLE"];
