/** A three-way merge of documents, whose result never holds a cycle or a connection to no task. */

import { describeCycle, findCycle } from "./cycles";
import {
  connectionKey,
  connectionsAlong,
  connectionsOf,
  type Document,
  fieldOf,
  idMaker,
  isRecord,
  keysOf,
  same,
  type Task,
} from "./document";
import { linksOf, relink, remove, withoutLinks } from "./edits";
import { boxesOf, freeSpot, taskBox } from "./geometry";
import { graphsRunBy, type Pin, pinOf } from "./pins";
import { buildTopology } from "./topology";

export type Side = "mine" | "theirs";

export interface Conflict {
  key: string;
  /** What both sides changed, such as `Task “Market”: prompt template`. */
  subject: string;
  mine: string;
  theirs: string;
}

type Item = Record<string, unknown>;
type Three<T> = [base: T, mine: T, theirs: T];
type Settle = (path: string[], mine: string, theirs: string) => Side;

const LISTS = new Map([
  ["tasks", { noun: "Task", key: "id" }],
  ["agents", { noun: "Agent", key: "id" }],
  ["notes", { noun: "Note", key: "id" }],
  ["variables", { noun: "Variable", key: "name" }],
]);
/** Where something stands is not worth a question. */
const PLACEMENT = ["position", "width", "height"];
/** Lists in which each side's additions and removals can both stand. */
const SETS = ["depends_on", "deliberation.participants", "team.members"];

export function showValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(showValue).join(", ");
  return isRecord(value) ? JSON.stringify(value) : String(value ?? "");
}

export const showField = (key: string) => key.replaceAll("_", " ");

const showPin = ({ version }: Pin) => (version ? `Version ${version}` : "A copy from a file");

const content = (item: Item) =>
  Object.fromEntries(Object.entries(item).filter(([key]) => !PLACEMENT.includes(key)));

function mergeSets([base, mine, theirs]: Three<Set<string>>) {
  return [...new Set([...theirs, ...mine])].filter((id) => !base.has(id) || (mine.has(id) && theirs.has(id)));
}

function mergeValues(values: Three<unknown>, path: string[], settle: Settle): unknown {
  const [base, mine, theirs] = values;
  if (same(base, theirs) || same(mine, theirs)) return mine;
  if (same(base, mine)) return theirs;
  const field = path.length === 2 ? path[1] : undefined;
  if (field && PLACEMENT.includes(field)) return mine;
  if (SETS.includes(path.slice(1).join(".")))
    return mergeSets(values.map((ids) => new Set(ids as string[])) as Three<Set<string>>);
  // Tasks of two types share too few keys to be mixed.
  const typeOf = (item: Item) => (path.length === 1 && item.type) || "SINGLE";
  if (isRecord(mine) && isRecord(theirs) && typeOf(mine) === typeOf(theirs)) {
    const records = [isRecord(base) ? base : {}, mine, theirs];
    const fields = keysOf(mine, theirs).map((key) => {
      const three = records.map((record) => fieldOf(record, key)) as Three<unknown>;
      return [key, mergeValues(three, [...path, key], settle)];
    });
    return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
  }
  return settle(path, showValue(mine), showValue(theirs)) === "mine" ? mine : theirs;
}

/** `relied` names, for each side, the items that it has newly come to depend on. */
function mergeList(
  lists: Three<Item[]>,
  noun: string,
  key: string,
  relied: Record<Side, Set<string>>,
  settle: Settle,
) {
  const [base, mine, theirs] = lists.map(
    (list) => new Map(list.map((item) => [item[key] as string, item])),
  ) as Three<Map<string, Item>>;
  const order = same([...base.keys()], [...theirs.keys()]) ? [mine, theirs] : [theirs, mine];
  return [...new Set(order.flatMap((side) => [...side.keys()]))].flatMap((id) => {
    const [original, own, other] = [base.get(id), mine.get(id), theirs.get(id)];
    const path = [`${noun} “${id}”`];
    if (own && other) return [mergeValues([original, own, other], path, settle)];
    const survivor = (own ?? other) as Item;
    const keeper = own ? "mine" : "theirs";
    if (!original) return [survivor];
    if (same(content(original), content(survivor)) && !relied[keeper].has(id)) return [];
    const [kept, deleted] = ["Keep it, with the changes made to it", "Delete it"];
    return (own ? settle(path, kept, deleted) : settle(path, deleted, kept)) === keeper ? [survivor] : [];
  });
}

/** A pin is one version of a graph, so it is taken whole from one side, for as long as a task runs it. */
function mergePins(sides: Document[], tasks: Task[], settle: Settle): Pin[] {
  return [...graphsRunBy(tasks)].flatMap((name) => {
    const [base, mine, theirs] = sides.map((side) => pinOf(side, name));
    if (!mine || !theirs) return mine ?? theirs ?? [];
    if (same(base, theirs) || same(mine, theirs)) return mine;
    if (same(base, mine)) return theirs;
    return settle([`Subgraph “${name}”`], showPin(mine), showPin(theirs)) === "mine" ? mine : theirs;
  });
}

/** Two tabs that each add a task give it the same id. They are different tasks, so mine steps aside. */
function separateNewTasks(base: Document, mine: Document, theirs: Document): Document {
  const old = new Set(base.tasks.map((task) => task.id));
  const added = new Map(theirs.tasks.filter((task) => !old.has(task.id)).map((task) => [task.id, task]));
  const clashing = mine.tasks.filter((task) => added.has(task.id) && !same(task, added.get(task.id)));
  if (!clashing.length) return mine;
  const makeId = idMaker([...base.tasks, ...mine.tasks, ...theirs.tasks]);
  const ids = new Map(clashing.map((task) => [task.id, makeId(task.id)]));
  const taken = boxesOf(theirs);
  const aside = (task: Task) =>
    ids.has(task.id) ? { ...task, position: freeSpot(taskBox(task), taken) } : task;
  return { ...mine, tasks: mine.tasks.map((task) => relink(aside(task), ids)) };
}

/** The tasks that a side has newly connected from, guarded on or fallen back on. */
function newlyNeeded(base: Document, side: Document) {
  const old = new Map(base.tasks.map((task) => [task.id, new Set(linksOf(task))]));
  return side.tasks.flatMap((task) => linksOf(task).filter((id) => !old.get(task.id)?.has(id)));
}

/** Neither side has a cycle alone, so each cycle holds a connection that the chosen side lacks. */
function breakCycles(merged: Document, sides: Record<Side, Document>, settle: Settle): Document {
  let document = merged;
  for (
    let cycle = findCycle(buildTopology(document.tasks));
    cycle;
    cycle = findCycle(buildTopology(document.tasks))
  ) {
    const along = connectionsAlong(cycle);
    const lackedBy = (side: Side) => {
      const own = new Set(connectionsOf(sides[side].tasks).map(connectionKey));
      return along.filter((connection) => !own.has(connectionKey(connection)));
    };
    const keep = (side: Side) =>
      `Keep ${lackedBy(side)
        .map(({ source, target }) => `${source} → ${target}`)
        .join(", ")}`;
    const winner = settle(
      [`Together these would make a cycle: ${describeCycle(cycle)}`],
      keep("theirs"),
      keep("mine"),
    );
    document = remove(document, { connections: lackedBy(winner) });
  }
  return document;
}

/** Each conflict goes to the side that `choices` names for its key, and otherwise to mine. */
export function merge(
  base: Document,
  own: Document,
  theirs: Document,
  choices: ReadonlyMap<string, Side> = new Map(),
) {
  const conflicts: Conflict[] = [];
  const settle: Settle = (path, mine, theirs) => {
    const key = JSON.stringify(path);
    conflicts.push({ key, subject: [path[0], ...path.slice(1).map(showField)].join(": "), mine, theirs });
    return choices.get(key) ?? "mine";
  };
  const mine = separateNewTasks(base, own, theirs);
  const sides = [base, mine, theirs];
  const reliedOn = (side: Document, list: string) => new Set(list === "tasks" ? newlyNeeded(base, side) : []);
  const fields = keysOf(mine, theirs)
    .filter((field) => field !== "subgraphs")
    .map((field) => {
      const values = sides.map((side) => fieldOf(side, field)) as Three<unknown>;
      const list = LISTS.get(field);
      if (!list) return [field, mergeValues(values, ["Graph", field], settle)];
      const relied = { mine: reliedOn(mine, field), theirs: reliedOn(theirs, field) };
      return [
        field,
        mergeList(values.map((items) => items ?? []) as Three<Item[]>, list.noun, list.key, relied, settle),
      ];
    });
  const merged = Object.fromEntries(fields) as Document;
  const ids = new Set(merged.tasks.map((task) => task.id));
  const tasks = merged.tasks.map((task) => withoutLinks(task, (id) => !ids.has(id)));
  const subgraphs = mergePins(sides, tasks, settle);
  if (subgraphs.length) merged.subgraphs = subgraphs;
  return { document: breakCycles({ ...merged, tasks }, { mine, theirs }, settle), conflicts };
}
