/** What the mouse, the keyboard and the command list can each do to the graph. */

import { TASK_TYPES } from "../canvas/taskTypes";
import { castOf } from "../graph/cast";
import {
  type Agent,
  type Connection,
  connectionKey,
  type Document,
  idMaker,
  type Point,
  type TaskType,
} from "../graph/document";
import { connect, graft, insertInto, move, remove } from "../graph/edits";
import { boundsOf, boxesOf, CARD, freeSpot, NOTE, PITCH, shift, snap, taskBox } from "../graph/geometry";
import { layOut } from "../graph/layout";
import { announce } from "../ui/announcer";
import { plural } from "../ui/format";
import { edit, revealSelection, selectedTask, useEditor } from "./store";

const FIRST_AGENT: Agent = { id: "assistant", role: "Helpful assistant" };

export interface TaskSeed {
  type?: TaskType;
  /** Joins the graph unless it is already there. Without one, the task takes a neighbour's agent. */
  agent?: Agent;
}

interface NewTask extends TaskSeed {
  at: Point;
  after?: string;
  before?: string;
  into?: Connection | null;
}

export function addTask({ type = "SINGLE", agent, at, after, before, into }: NewTask) {
  const { document } = useEditor.getState();
  const { tasks, agents = [], variables = [] } = document;
  const id = idMaker([...tasks, ...variables.map(({ name }) => ({ id: name }))])("task_1");
  const neighbour = tasks.find((task) => task.id === (after ?? before ?? into?.source)) ?? tasks.at(-1);
  const [usual] = neighbour ? castOf(neighbour) : [];
  const player = agent ?? agents.find(({ id }) => id === usual) ?? agents[0] ?? FIRST_AGENT;
  const task = { id, ...TASK_TYPES[type].blank(player.id) };
  const part = { name: "", agents: castOf(task).length ? [player] : [], tasks: [task] };
  let changed = graft(document, part, snap(at)).document;
  if (after) changed = connect(changed, { source: after, target: id });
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
  addTask({ ...seed, at: freePlace(near), after: parent?.id });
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

/** Makes a connection, in place of `replaced` if one is given. */
export function connectTasks(connection: Connection, replaced?: Connection) {
  const { source, target } = connection;
  const { tasks } = useEditor.getState().document;
  const exists = tasks.some((task) => task.id === target && task.depends_on?.includes(source));
  if (exists && (!replaced || connectionKey(replaced) === connectionKey(connection))) {
    return announce(`${source} is already connected to ${target}`);
  }
  const change = (document: Document) =>
    connect(replaced ? remove(document, { connections: [replaced] }) : document, connection);
  if (edit(`Connect ${source} → ${target}`, change)) announce(`Connected ${source} to ${target}`);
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
