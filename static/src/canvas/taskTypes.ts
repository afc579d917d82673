import {
  Bot,
  Braces,
  type LucideIcon,
  MessagesSquare,
  Route,
  ShieldCheck,
  Split,
  UserCheck,
  Users,
  Workflow,
  Wrench,
} from "lucide-react";
import type { Task, TaskOf, TaskType } from "../graph/document";
import { plural } from "../ui/format";

export interface TaskTypeInfo<Kind extends Task = Task> {
  label: string;
  hint: string;
  icon: LucideIcon;
  /** The keys of a new task of this type, given an agent that it may use. */
  blank(agentId: string): Omit<Kind, "id">;
  /** The card's second and third lines. */
  byline(task: Kind): string;
  gist(task: Kind): string;
}

const prompt = (task: { prompt_template?: string }) => task.prompt_template || "No prompt yet";

const listed = (values: object = {}) =>
  Object.entries(values)
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ");

/** The palette, the command list and the cards are all drawn from this. */
export const TASK_TYPES: { [Type in TaskType]: TaskTypeInfo<TaskOf<Type>> } = {
  SINGLE: {
    label: "Task",
    hint: "One agent answers one prompt",
    icon: Bot,
    blank: (agent_id) => ({ agent_id }),
    byline: (task) => task.agent_id || "No agent",
    gist: prompt,
  },
  DELIBERATION: {
    label: "Debate",
    hint: "Agents argue in rounds, and a judge gives the verdict",
    icon: MessagesSquare,
    blank: (judge) => ({ type: "DELIBERATION", deliberation: { judge } }),
    byline: ({ deliberation }) => deliberation?.participants?.join(" vs ") || "No speakers",
    gist: ({ deliberation: { judge, max_rounds = 3 } = {} }) =>
      `${judge ? `${judge} judges` : "No judge"} · ${plural(max_rounds, "round")}`,
  },
  TEAM: {
    label: "Team",
    hint: "A leader hands out work to members, and writes the answer",
    icon: Users,
    blank: (leader) => ({ type: "TEAM", team: { leader } }),
    byline: ({ team }) => (team?.leader ? `Led by ${team.leader}` : "No leader"),
    gist: ({ team }) => team?.members?.join(", ") || "No members yet",
  },
  PLANNER: {
    label: "Planner",
    hint: "An agent adds tasks to the graph while it runs",
    icon: Route,
    blank: (agent_id) => ({ type: "PLANNER", agent_id }),
    byline: (task) => (task.agent_id ? `${task.agent_id} plans` : "No agent"),
    gist: prompt,
  },
  CONDITION: {
    label: "Condition",
    hint: "An expression or an agent picks which branch runs",
    icon: Split,
    blank: () => ({ type: "CONDITION" }),
    byline: (task) => (task.agent_id ? `${task.agent_id} decides` : "Condition"),
    gist: (task) => (task.agent_id ? prompt(task) : task.expression || "No expression yet"),
  },
  CHECK: {
    label: "Check",
    hint: "Fails early when data is wrong",
    icon: ShieldCheck,
    blank: () => ({ type: "CHECK" }),
    byline: () => "Check",
    gist: (task) => task.expression || "No expression yet",
  },
  APPROVAL: {
    label: "Approval",
    hint: "Waits for a person to approve, edit or reject",
    icon: UserCheck,
    blank: () => ({ type: "APPROVAL" }),
    byline: () => "A person approves",
    gist: (task) => task.prompt_template || "The results before it",
  },
  TEMPLATE: {
    label: "Template",
    hint: "Reshapes data, with no model",
    icon: Braces,
    blank: () => ({ type: "TEMPLATE" }),
    byline: () => "Template",
    gist: (task) => task.template || "No template yet",
  },
  TOOL: {
    label: "Tool",
    hint: "Calls one tool, with no model",
    icon: Wrench,
    blank: () => ({ type: "TOOL" }),
    byline: (task) => task.tool || "No tool",
    gist: (task) => listed(task.arguments) || "No arguments",
  },
  SUBGRAPH: {
    label: "Subgraph",
    hint: "Runs a saved graph as one task",
    icon: Workflow,
    blank: () => ({ type: "SUBGRAPH" }),
    byline: (task) => task.graph || "No graph",
    gist: (task) => listed(task.inputs) || "No inputs",
  },
};

export const ALL_TYPES = Object.keys(TASK_TYPES) as TaskType[];

export const typeOf = (task: Task) => TASK_TYPES[task.type ?? "SINGLE"] as TaskTypeInfo;
