/** What the mouse, the keyboard and the command list can each do to the graph. */

import { TASK_TYPES } from "../canvas/taskTypes";
import { unusedOutcome } from "../graph/branches";
import { castOf } from "../graph/cast";
import {
  type Agent,
  type Connection,
  connectionKey,
  type Document,
  idMaker,
  type Point,
  type Task,
  type TaskType,
} from "../graph/document";
import { changeTask, connect, graft, insertInto, move, outcomesAlong, remove } from "../graph/edits";
import {
  boundsOf,
  boxesOf,
  CARD,
  freeSpot,
  GRID,
  NOTE,
  PITCH,
  shift,
  snap,
  taskBox,
} from "../graph/geometry";
import { layOut } from "../graph/layout";
import { announce } from "../ui/announcer";
import { plural } from "../ui/format";
import { edit, revealSelection, selectedTask, useEditor } from "./store";

export const FIRST_AGENT: Agent = { id: "assistant", role: "Helpful assistant" };

export interface TaskSeed {
  type?: TaskType;
  /** Joins the graph unless it is already there. Without one, the task takes a neighbour's agent. */
  agent?: Agent;
}

interface NewTask extends TaskSeed {
  at: Point;
  after?: string;
  /** Where `after` is a condition, the outcome on which the task runs. */
  outcome?: string;
  /** The task that it stands in for. */
  fallbackOf?: string;
  before?: string;
  into?: Connection | null;
}

export function addTask({ type = "SINGLE", agent, at, after, outcome, before, into, fallbackOf }: NewTask) {
  const { document } = useEditor.getState();
  const { tasks, agents = [], variables = [] } = document;
  const id = idMaker([...tasks, ...variables.map(({ name }) => ({ id: name }))])("task_1");
  const neighbour =
    tasks.find((task) => task.id === (after ?? before ?? into?.source ?? fallbackOf)) ?? tasks.at(-1);
  const [usual] = neighbour ? castOf(neighbour) : [];
  const player = agent ?? agents.find(({ id }) => id === usual) ?? agents[0] ?? FIRST_AGENT;
  const task = { id, ...TASK_TYPES[type].blank(player.id) };
  const part = { name: "", agents: castOf(task).length ? [player] : [], tasks: [task] };
  let changed = graft(document, part, snap(at)).document;
  if (after) changed = connect(changed, { source: after, target: id }, outcome ? [outcome] : []);
  if (fallbackOf) changed = changeTask(changed, fallbackOf, (owner) => ({ ...owner, fallback: id }));
  if (before) changed = connect(changed, { source: id, target: before });
  if (into) changed = insertInto(changed, into, id);
  if (edit(`Add ${id}`, () => changed, { select: { tasks: [id] } }))
    announce(`Added ${id}${after ? ` after ${after}` : ""}`);
}

export const freePlace = (near: Point, size = CARD) =>
  freeSpot({ ...near, ...size }, boxesOf(useEditor.getState().document));

/** Adds a task where nothing is in the way: connected after the selected task, or else near `fallback`. */
export function addNextTask(fallback: Point, seed: TaskSeed = {}) {
  const parent = selectedTask(useEditor.getState());
  const near = parent ? shift(taskBox(parent), { x: PITCH.x, y: 0 }) : fallback;
  addTask({
    ...seed,
    at: freePlace(near),
    after: parent?.id,
    outcome: unusedOutcome(useEditor.getState().document.tasks, parent),
  });
  revealSelection();
}

export function addFallback(owner: Task) {
  const box = taskBox(owner);
  addTask({ at: freePlace(shift(box, { x: 0, y: box.height + 3 * GRID })), fallbackOf: owner.id });
  revealSelection();
}

export function insertTask(into: Connection) {
  const { document } = useEditor.getState();
  const source = document.tasks.find((task) => task.id === into.source);
  const others = boxesOf({ ...document, tasks: document.tasks.filter((task) => task.id !== into.target) });
  addTask({ into, at: freeSpot({ ...CARD, ...shift(taskBox(source ?? {}), { x: PITCH.x, y: 0 }) }, others) });
}

export function addNote(at: Point) {
  const id = idMaker(useEditor.getState().document.notes ?? [])("note_1");
  const add = (document: Document) => ({
    ...document,
    notes: [...(document.notes ?? []), { id, position: snap(at), ...NOTE }],
  });
  edit("Add a note", add, { select: { notes: [id] } });
  useEditor.setState({ editingNote: id });
}

/** Makes a connection, from a condition's `outcome` and in place of `replaced` if those are given. */
export function connectTasks(connection: Connection, replaced?: Connection, outcome?: string) {
  const { source, target } = connection;
  const { document } = useEditor.getState();
  const moved = replaced?.source === source ? outcomesAlong(document, replaced) : [];
  const given = outcome === undefined ? [] : [outcome];
  // Moving its arrowhead keeps all of a connection's outcomes.
  const outcomes = replaced?.target !== target && moved.length ? moved : given;
  const changed = connect(
    replaced ? remove(document, { connections: [replaced] }) : document,
    connection,
    outcomes,
  );
  const exists = document.tasks.some((task) => task.id === target && task.depends_on?.includes(source));
  const stays = !replaced || connectionKey(replaced) === connectionKey(connection);
  const wanted = outcomesAlong(document, connection);
  if (exists && stays && (outcome ? wanted.includes(outcome) : !wanted.length))
    return announce(`${source} is already connected to ${target}`);
  if (edit(`Connect ${source} → ${target}`, () => changed))
    announce(`Connected ${source} to ${target}${outcomes.length ? `, if ${outcomes.join(" or ")}` : ""}`);
}

export function describeSelection({ tasks, notes, connections } = useEditor.getState().selection) {
  const parts = [tasks.length && plural(tasks.length, "task"), notes.length && plural(notes.length, "note")];
  return parts.filter(Boolean).join(" and ") || plural(connections.length, "connection");
}

export function deleteSelection(selection = useEditor.getState().selection) {
  const what = describeSelection(selection);
  edit(`Delete ${what}`, (document) => remove(document, selection));
  announce(`Deleted ${what}`);
}

export function nudge(by: Point) {
  const { selection } = useEditor.getState();
  if (selection.tasks.length || selection.notes.length)
    edit("Move", (document) => move(document, selection, by), { coalesce: "nudge" });
}

/** Lays out the selected tasks if there are several, and otherwise all. Notes stay, so tasks keep clear of them. */
export function tidy() {
  const { document, selection } = useEditor.getState();
  const chosen = new Set(
    selection.tasks.length > 1 ? selection.tasks : document.tasks.map((task) => task.id),
  );
  const tasks = document.tasks.filter((task) => chosen.has(task.id));
  const laid = layOut(tasks);
  const others = boxesOf({ ...document, tasks: document.tasks.filter((task) => !chosen.has(task.id)) });
  const { x, y } = boundsOf(tasks.map(taskBox));
  const corner = freeSpot({ ...boundsOf(laid.map(taskBox)), x, y }, others);
  const placed = new Map(laid.map((task) => [task.id, { ...task, position: shift(taskBox(task), corner) }]));
  edit("Tidy up", () => ({ ...document, tasks: document.tasks.map((task) => placed.get(task.id) ?? task) }));
  announce(`Laid out ${plural(tasks.length, "task")}`);
}
