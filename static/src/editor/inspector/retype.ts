import { TASK_TYPES } from "../../canvas/taskTypes";
import { wantedOutcomes, withGuard } from "../../graph/branches";
import { AUTO, castOf } from "../../graph/cast";
import type { Agent, Document, Task, TaskOf, TaskType } from "../../graph/document";
import { withoutIdlePins } from "../../graph/pins";

/** A record, so that a key added to every type of task fails the type check until it is listed. */
const COMMON: Record<Exclude<keyof Task, "type">, true> = {
  id: true,
  title: true,
  position: true,
  depends_on: true,
  input_from: true,
  include_upstream: true,
  when: true,
  join: true,
  for_each: true,
  repeat: true,
  max_retries: true,
  timeout_seconds: true,
  on_failure: true,
  fallback: true,
  breakpoint: true,
  priority: true,
  recall: true,
  remember: true,
  summary_limit: true,
};

function textOf(task: Task) {
  if (task.type === "DELIBERATION") return task.deliberation?.context_template;
  if (task.type === "TEAM") return task.team?.context_template;
  if (task.type === "TEMPLATE") return task.template;
  return (task as TaskOf<"SINGLE">).prompt_template;
}

/** The keys of the new type, with what the old task had to give them. */
function ownKeys(old: Task, type: TaskType, agent: string) {
  const text = textOf(old);
  const others =
    old.type === "TEAM" ? old.team?.members : (old as TaskOf<"DELIBERATION">).deliberation?.participants;
  const { expression } = old as TaskOf<"CHECK">;
  switch (type) {
    case "DELIBERATION":
      return { deliberation: { judge: agent, participants: others, context_template: text } };
    case "TEAM":
      return { team: { leader: agent, members: others, context_template: text } };
    case "CONDITION":
      return text ? { agent_id: agent, prompt_template: text } : { expression };
    case "CHECK":
      return { expression };
    case "TEMPLATE":
      return { template: text };
    case "TOOL":
    case "SUBGRAPH":
      return {};
    default:
      return { prompt_template: text };
  }
}

/** Keeps the task's connections and settings, and its agent and prompt where the new type has them. */
export function retype(document: Document, old: Task, type: TaskType, firstAgent: Agent): Document {
  const agents = document.agents?.length ? document.agents : [firstAgent];
  const agent = castOf(old).find((id) => id !== AUTO) ?? (agents[0] as Agent).id;
  const task = {
    ...Object.fromEntries(Object.entries(old).filter(([key]) => key in COMMON)),
    ...TASK_TYPES[type].blank(agent),
    ...ownKeys(old, type, agent),
  } as Task;
  const unguarded = (other: Task) =>
    wantedOutcomes(other, old.id).length ? withGuard(other, old.id, []) : other;
  return withoutIdlePins({
    ...document,
    agents: castOf(task).length ? agents : document.agents,
    tasks: document.tasks.map((other) => (other.id === old.id ? task : unguarded(other))),
  });
}
