import type { Schemas } from "../api/types";

export type Document = Schemas["Document"];
export type Task = Document["tasks"][number];
export type TaskType = NonNullable<Task["type"]>;
export type TaskOf<Type extends TaskType> = Extract<Task, { type?: Type }>;
export type Agent = NonNullable<Document["agents"]>[number];
export type Note = NonNullable<Document["notes"]>[number];
export type Point = Note["position"];

/** Data flows from `source` to `target`, which depends on it. */
export type Connection = { source: string; target: string };

export const titleOf = (task: Task) => task.title || task.id;

export const connectionKey = ({ source, target }: Connection) => JSON.stringify([source, target]);

export const connectionsOf = (tasks: readonly Task[]): Connection[] =>
  tasks.flatMap((task) => [...new Set(task.depends_on)].map((source) => ({ source, target: task.id })));

export const connectionsAlong = (path: readonly string[]): Connection[] =>
  path.slice(1).map((target, step) => ({ source: path[step] as string, target }));

/** Hands out ids that are not taken: `review`, then `review_2`, `review_3`. */
export function idMaker(existing: Iterable<{ id: string }>) {
  const taken = new Set(Array.from(existing, (item) => item.id));
  const counters = new Map<string, number>();
  return (wanted: string) => {
    // The cut leaves room for the number within the longest id that the server accepts.
    const stem = [...wanted.replace(/_\d+$/, "")].slice(0, 190).join("");
    let id = wanted;
    while (taken.has(id)) {
      counters.set(stem, (counters.get(stem) ?? 1) + 1);
      id = `${stem}_${counters.get(stem)}`;
    }
    taken.add(id);
    return id;
  };
}

type Fields = Record<string, unknown>;

export const isRecord = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Users choose some keys, and `constructor` must not find the prototype's. */
export const fieldOf = (record: object, key: string) =>
  Object.hasOwn(record, key) ? (record as Fields)[key] : undefined;

export const keysOf = (...records: object[]) => [...new Set(records.flatMap(Object.keys))];

const isEmpty = (value: unknown) =>
  value === undefined ||
  value === null ||
  value === "" ||
  (typeof value === "object" && !Object.keys(value).length);

/** Deep equality in which an empty value equals a missing one, because the server leaves those out. */
export function same(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, n) => same(item, b[n]));
  if (isRecord(a) && isRecord(b)) return keysOf(a, b).every((key) => same(fieldOf(a, key), fieldOf(b, key)));
  return isEmpty(a) && isEmpty(b);
}

/** A group of settings as the server would store it, which is not at all if none is set. */
export function withChanges<Settings extends object>(settings?: Settings, changes?: Settings) {
  const kept = Object.entries({ ...settings, ...changes }).filter(([, value]) => !isEmpty(value));
  return kept.length ? (Object.fromEntries(kept) as Settings) : undefined;
}
