import { connectionKey, connectionsOf, type Document, fieldOf, keysOf, same } from "./document";
import { showField, showValue } from "./merge";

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

function changedFields(before: object, after: object, ignored: string[]) {
  return keysOf(before, after)
    .filter((key) => !ignored.includes(key) && !same(fieldOf(before, key), fieldOf(after, key)))
    .map((key) => ({
      name: showField(key),
      before: showValue(fieldOf(before, key)),
      after: showValue(fieldOf(after, key)),
    }));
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
    const fields = old && now ? changedFields(old, now, ["position"]) : [];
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
  const settings = changedFields(before, after, ["tasks", "agents", "variables", "notes", "format_version"]);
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
    ],
  };
}
