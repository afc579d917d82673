/** The names that a template can see. */

import type { Document, Task } from "../../graph/document";
import { ancestorsOf, topologyOf } from "../../graph/topology";

/** Whose template it is. With neither id it is the graph's result, which sees every task. */
export interface Scope {
  taskId?: string;
  agentId?: string;
}

export interface Name {
  name: string;
  table: "tasks" | "inputs";
  detail: string;
}

const KEYWORDS = new Set("and or not in is if else true false none True False None".split(" "));

export const spell = (name: string, table: Name["table"]) =>
  /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name) && !KEYWORDS.has(name)
    ? name
    : `${table}[${JSON.stringify(name)}]`;

const answerOf = ({ id, title }: Task): Name => ({ name: id, table: "tasks", detail: title || "answer" });

function seenBy(task: Task, tasks: Task[]): Name[] {
  const topology = topologyOf(tasks);
  const aliases = Object.entries(task.input_from ?? {}).map(
    ([name, id]): Name => ({ name, table: "tasks", detail: `alias of ${id}` }),
  );
  const together: Name[] = aliases.length
    ? [{ name: "upstream_context", table: "tasks", detail: "every alias" }]
    : [];
  const ancestors = Array.from(
    ancestorsOf(topology, task.id),
    (id) => tasks[topology.numbers.get(id) as number] as Task,
  );
  return [...aliases, ...ancestors.map(answerOf), ...together];
}

function answersIn(tasks: Task[], { taskId, agentId }: Scope): Name[] {
  if (taskId === undefined && agentId === undefined) return tasks.map(answerOf);
  const [first, ...others] = tasks.filter(
    (task) => task.id === taskId || (agentId && "agent_id" in task && task.agent_id === agentId),
  );
  // A system prompt must work in every task that uses its agent.
  let names = first ? seenBy(first, tasks) : [];
  for (const other of others) {
    if (!names.length) break;
    const seen = new Set(seenBy(other, tasks).map(({ name }) => name));
    names = names.filter(({ name }) => seen.has(name));
  }
  return names;
}

/** Inputs first, then aliases, then ancestors from the nearest. */
export function visibleNames({ tasks, variables = [] }: Document, scope: Scope): Name[] {
  const inputs = variables.map(({ name }): Name => ({ name, table: "inputs", detail: "input" }));
  return [...new Map([...inputs, ...answersIn(tasks, scope)].map((each) => [each.name, each])).values()];
}
