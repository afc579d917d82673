import { connectionKey, connectionsOf, type Document, fieldOf, keysOf, same } from "./document";
import { showField, showValue } from "./merge";
import { pinOf } from "./pins";

export type Change = "added" | "removed" | "changed" | "moved";

export interface Difference {
  subject: string;
  change: Change;
  taskId?: string;
  fields: { name: string; before: string; after: string }[];
}

export interface Diff {
  /** What either document holds, to draw. Unlike a real graph it may have cycles. */
  union: Document;
  tasks: Map<string, Change>;
  connections: Map<string, Change>;
  differences: Difference[];
}

/** Groups of settings, whose members are compared one by one. */
const GROUPS = ["deliberation", "team", "repeat", "when", "arguments", "inputs"];

function changedFields(before: object, after: object, ignored: string[], prefix = ""): Difference["fields"] {
  return keysOf(before, after).flatMap((key) => {
    const [old, now] = [fieldOf(before, key), fieldOf(after, key)];
    if (ignored.includes(key) || same(old, now)) return [];
    if (!prefix && GROUPS.includes(key)) return changedFields(old ?? {}, now ?? {}, [], `${key}: `);
    return { name: prefix + showField(key), before: showValue(old), after: showValue(now) };
  });
}

function comparePins(before: Document, after: Document): Difference[] {
  const names = [after, before].flatMap(({ subgraphs = [] }) => subgraphs.map((pin) => pin.document.name));
  return [...new Set(names)].flatMap((name): Difference[] => {
    const [old, now, subject] = [pinOf(before, name), pinOf(after, name), `Subgraph “${name}”`];
    if (!old || !now) return [{ subject, change: old ? "removed" : "added", fields: [] }];
    const inner = diff(old.document, now.document).differences.filter(({ change }) => change !== "moved");
    const fields = [
      ...changedFields(old, now, ["document"]),
      ...inner.map(({ subject, change }) => ({ name: subject, before: "", after: change })),
    ];
    return fields.length ? [{ subject, change: "changed", fields }] : [];
  });
}

function compare<T extends object>(
  noun: string,
  idOf: (item: T) => string,
  before: T[] = [],
  after: T[] = [],
) {
  const [earlier, later] = [before, after].map((items) => new Map(items.map((item) => [idOf(item), item])));
  return [...new Set([...after, ...before].map(idOf))].flatMap((id): Difference[] => {
    const [old, now] = [earlier?.get(id), later?.get(id)];
    if (same(old, now)) return [];
    const fields = now ? changedFields(old ?? {}, now, ["position", "id", "name"]) : [];
    const change = !old ? "added" : !now ? "removed" : fields.length ? "changed" : "moved";
    return [{ subject: `${noun} “${id}”`, change, fields, taskId: noun === "Task" ? id : undefined }];
  });
}

export function diff(before: Document, after: Document): Diff {
  const byId = (item: { id: string }) => item.id;
  const taskDifferences = compare("Task", byId, before.tasks, after.tasks);
  const tasks = new Map(taskDifferences.map(({ taskId, change }) => [taskId as string, change]));
  const earlier = new Set(connectionsOf(before.tasks).map(connectionKey));
  const later = new Set(connectionsOf(after.tasks).map(connectionKey));
  const connections = new Map<string, Change>();
  for (const key of later) if (!earlier.has(key)) connections.set(key, "added");
  for (const key of earlier) if (!later.has(key)) connections.set(key, "removed");

  const oldParents = new Map(before.tasks.map((task) => [task.id, task.depends_on ?? []]));
  const drawn = [...before.tasks.filter((task) => tasks.get(task.id) === "removed"), ...after.tasks].map(
    (task) => ({
      ...task,
      depends_on: [...(task.depends_on ?? []), ...(oldParents.get(task.id) ?? [])],
    }),
  );
  const settings = changedFields(before, after, [
    "tasks",
    "agents",
    "variables",
    "notes",
    "subgraphs",
    "format_version",
  ]);
  return {
    union: { ...after, tasks: drawn },
    tasks,
    connections,
    differences: [
      ...(settings.length ? [{ subject: "Graph", change: "changed" as const, fields: settings }] : []),
      ...taskDifferences,
      ...compare("Agent", byId, before.agents, after.agents),
      ...compare("Variable", (variable) => variable.name, before.variables, after.variables),
      ...compare("Note", byId, before.notes, after.notes),
      ...comparePins(before, after),
    ],
  };
}
