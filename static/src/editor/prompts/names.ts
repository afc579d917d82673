/** The names that a template can see. */

import { castOf } from "../../graph/cast";
import { type Document, fieldOf, type Task } from "../../graph/document";
import { fallbackChain, fallbackOwners } from "../../graph/fallbacks";
import { asSchema, type JsonSchema, resolved } from "../../graph/jsonSchema";
import { ancestorsOf, topologyOf } from "../../graph/topology";

/** Whose template it is. With neither id it is the graph's result, which sees every task. */
export interface Scope {
  taskId?: string;
  agentId?: string;
  /** The key that holds the template. */
  field?: string;
}

export interface Name {
  name: string;
  table: "tasks" | "inputs";
  detail: string;
  schema?: JsonSchema;
}

const KEYWORDS = new Set("and or not in is if else true false none True False None".split(" "));

const FILE: JsonSchema = { properties: { path: {}, name: {} } };

const WORD = String.raw`[\p{XID_Start}_]\p{XID_Continue}*`;
const STEP = String.raw`\.(${WORD})|\[["']([^"']*)["']\]|\[(\d+)\]`;
const BARE = new RegExp(`^${WORD}$`, "u");
/** A name with the fields and items that follow it, such as `Plan.stops[0]`. */
export const TRAILING_PATH = new RegExp(`${WORD}(?:${STEP})*$`, "u");

const isBare = (name: string) => BARE.test(name) && !KEYWORDS.has(name);

export const spell = (name: string, table: Name["table"]) =>
  isBare(name) ? name : `${table}[${JSON.stringify(name)}]`;

export const spellField = (name: string) => (isBare(name) ? `.${name}` : `[${JSON.stringify(name)}]`);

/** What is known of the value at a path. */
export function schemaAt(names: Name[], path: string): JsonSchema | undefined {
  if (path.match(TRAILING_PATH)?.[0] !== path) return undefined;
  const steps = [...`.${path}`.matchAll(new RegExp(STEP, "gu"))].map(
    ([, dotted, quoted]) => dotted ?? quoted,
  );
  const [first, ...rest] = ["tasks", "inputs"].includes(steps[0] ?? "") ? steps.slice(1) : steps;
  const root = names.find(({ name }) => name === first)?.schema;
  const stepInto = (schema: JsonSchema, key: string | undefined) =>
    asSchema(key === undefined ? schema.items : fieldOf(asSchema(schema.properties), key));
  return root && rest.reduce((schema, key) => resolved(root, stepInto(schema, key)), root);
}

const fieldsOf = (task: Task) => ("output_schema" in task && task.output_schema) || undefined;

const answerOf = (task: Task): Name => ({
  name: task.id,
  table: "tasks",
  detail: task.title || "answer",
  schema: task.for_each ? { type: "array", items: fieldsOf(task) } : fieldsOf(task),
});

/** What a run fills in for this task alone. */
function ownNames(task: Task, isFallback: boolean, others: Name[], field?: string): Name[] {
  const names: Name[] = [];
  const add = (name: string, detail: string, schema?: JsonSchema) =>
    names.push({ name, table: "tasks", detail, schema });
  if (field === "repeat.until") add("result", "the result just given", fieldsOf(task));
  if (task.for_each?.trim() && field !== "for_each") {
    add("item", "this item", asSchema(schemaAt(others, task.for_each.trim())?.items));
    add("index", "its place, from 0");
  }
  if (task.repeat && field !== "for_each") add("previous", "the last result", fieldsOf(task));
  if (isFallback) add("error", "why the task failed");
  return names;
}

function seenBy(task: Task, tasks: Task[], owners: Map<string, Task>, field?: string): Name[] {
  const topology = topologyOf(tasks);
  // A fallback sees what the task that it stands in for sees.
  const chain = fallbackChain(owners, task).reverse();
  const aliases = chain
    .flatMap((link) => Object.entries(link.input_from ?? {}))
    .map(([name, id]): Name => {
      const source = tasks[topology.numbers.get(id) ?? -1];
      return { name, table: "tasks", detail: `alias of ${id}`, schema: source && answerOf(source).schema };
    });
  const together: Name[] = aliases.length
    ? [{ name: "upstream_context", table: "tasks", detail: "every alias" }]
    : [];
  const ancestors = Array.from(
    ancestorsOf(topology, (chain[0] ?? task).id),
    (id) => tasks[topology.numbers.get(id) as number] as Task,
  );
  const answers = [...aliases, ...ancestors.map(answerOf), ...together];
  return [...ownNames(task, chain.length > 1, answers, field), ...answers];
}

function answersIn(tasks: Task[], { taskId, agentId, field }: Scope): Name[] {
  if (taskId === undefined && agentId === undefined) return tasks.map(answerOf);
  const [first, ...others] = tasks.filter(
    (task) => task.id === taskId || (agentId && castOf(task).includes(agentId)),
  );
  // A system prompt must work in every task that uses its agent.
  const owners = fallbackOwners(tasks);
  let names = first ? seenBy(first, tasks, owners, field) : [];
  for (const other of others) {
    if (!names.length) break;
    const seen = new Set(seenBy(other, tasks, owners).map(({ name }) => name));
    names = names.filter(({ name }) => seen.has(name));
  }
  return names;
}

/** Inputs first, then what a run fills in, then aliases, then ancestors from the nearest. */
export function visibleNames({ tasks, variables = [] }: Document, scope: Scope): Name[] {
  const inputs = variables.map(
    ({ name, type }): Name => ({
      name,
      table: "inputs",
      detail: "input",
      schema: type === "file" ? FILE : undefined,
    }),
  );
  return [...new Map([...inputs, ...answersIn(tasks, scope)].map((each) => [each.name, each])).values()];
}
