import { create } from "zustand";
import { describeCycle, findCycle } from "../graph/cycles";
import type { Document, Task } from "../graph/document";
import { changeTask, NOTHING, type Selection } from "../graph/edits";
import { placeMissing } from "../graph/layout";
import { merge } from "../graph/merge";
import { topologyOf } from "../graph/topology";
import { announce } from "../ui/announcer";
import { formatNumber } from "../ui/format";
import { toast } from "../ui/toasts";

const MOST_STEPS = 200;
const MOST_TASKS = 10_000;
/** A pause in typing this long starts a new undo step. */
const PAUSE_MS = 1500;

interface Step {
  label: string;
  before: Document;
  after: Document;
  selection: Selection;
}

export type Overlay =
  | "add"
  | "subgraph"
  | "commands"
  | "find"
  | "connect"
  | "disconnect"
  | "shortcuts"
  | "versions"
  | "describe"
  | "simulate";

interface EditorState {
  graphId: string;
  document: Document;
  selection: Selection;
  past: Step[];
  future: Step[];
  /** The cycle that the last edit would have closed, or that the connection being dragged would. */
  cycle: string[] | null;
  /** Messages to mark on the cards, by task id. */
  problems: ReadonlyMap<string, readonly string[]>;
  /** Asks the canvas to bring the selection into view. Each request is a new object. */
  reveal: object | null;
  overlay: Overlay | null;
  editingNote: string | null;
}

export const useEditor = create<EditorState>(() => ({
  graphId: "",
  document: { name: "", tasks: [] },
  selection: NOTHING,
  past: [],
  future: [],
  cycle: null,
  problems: new Map(),
  reveal: null,
  overlay: null,
  editingNote: null,
}));

const { getState, setState } = useEditor;
let lastEdit = { coalesce: undefined as string | undefined, at: 0 };

export function openGraph(graphId: string, document: Document, selectedIds: string[] = []) {
  setState({ ...useEditor.getInitialState(), graphId, document });
  select({ tasks: selectedIds });
}

/** The part of a selection that still exists. */
function within(document: Document, selection: Selection): Selection {
  const { numbers } = topologyOf(document.tasks);
  const noteIds = new Set(document.notes?.map((note) => note.id));
  const tasks = selection.tasks.filter((id) => numbers.has(id));
  const notes = selection.notes.filter((id) => noteIds.has(id));
  const connections = selection.connections.filter(({ source, target }) =>
    document.tasks[numbers.get(target) ?? -1]?.depends_on?.includes(source),
  );
  const kept = { tasks, notes, connections };
  return sizeOf(kept) === sizeOf(selection) ? selection : kept;
}

export const sizeOf = ({ tasks, notes, connections }: Selection) =>
  tasks.length + notes.length + connections.length;

/** Shows a document without making an undo step, as for changes that come from elsewhere. */
export function showDocument(document: Document, selection = getState().selection) {
  setState({ document, selection: within(document, selection), cycle: null });
}

interface EditOptions {
  /** Edits in quick succession with the same key, such as keystrokes in one field, are undone together. */
  coalesce?: string;
  select?: Partial<Selection>;
}

/** The one way to change the document. Returns false, having said why, if the change is refused. */
export function edit(label: string, change: (document: Document) => Document, options: EditOptions = {}) {
  const { document: before, selection, past } = getState();
  const changed = change(before);
  if (changed === before) return true;
  if (changed.tasks.length > MOST_TASKS) {
    toast(`A graph holds at most ${formatNumber(MOST_TASKS)} tasks.`, { tone: "danger" });
    return false;
  }
  const topology = topologyOf(before.tasks);
  const cycle = topologyOf(changed.tasks) === topology ? null : findCycle(topologyOf(changed.tasks));
  if (cycle) {
    setState({ cycle });
    announce(`Refused. That would make a cycle: ${describeCycle(cycle)}`);
    return false;
  }
  const after = placeMissing(changed);
  const { coalesce, select } = options;
  const last = past.at(-1);
  const continues = coalesce && coalesce === lastEdit.coalesce && Date.now() - lastEdit.at < PAUSE_MS;
  lastEdit = { coalesce, at: Date.now() };
  const steps =
    continues && last?.after === before
      ? past.with(-1, { ...last, after })
      : [...past.slice(1 - MOST_STEPS), { label, before, after, selection }];
  setState({ past: steps, future: [] });
  showDocument(after, select && { ...NOTHING, ...select });
  return true;
}

/** Sets fields of one task. Typing in one field makes one undo step. */
export function updateTask(id: string, patch: Partial<Task>) {
  return edit(`Edit ${id}`, (document) => changeTask(document, id, (task) => ({ ...task, ...patch })), {
    coalesce: JSON.stringify([id, ...Object.keys(patch)]),
  });
}

function travel(from: "past" | "future", to: "past" | "future", verb: string) {
  const { document, selection, [from]: source, [to]: destination } = getState();
  const step = source.at(-1);
  if (!step) return;
  // If another tab's work has come in since, only this step's own changes are taken back.
  const after = document === step.after ? step.before : merge(step.after, step.before, document).document;
  lastEdit = { coalesce: undefined, at: 0 };
  setState({
    [from]: source.slice(0, -1),
    [to]: [...destination, { label: step.label, before: document, after, selection }],
  });
  showDocument(after, step.selection);
  announce(`${verb}: ${step.label}`);
}

export const undo = () => travel("past", "future", "Undone");
export const redo = () => travel("future", "past", "Redone");

export function select(selection: Partial<Selection>) {
  setState({ selection: within(getState().document, { ...NOTHING, ...selection }) });
}

export const revealSelection = () => setState({ reveal: {} });

/** Selects a task and brings it into view. */
export function showTask(id: string) {
  select({ tasks: [id] });
  revealSelection();
}

export const openOverlay = (overlay: Overlay | null) => setState({ overlay });

/** The selected task, if there is exactly one. */
export function selectedTask({ document, selection }: EditorState): Task | undefined {
  return selection.tasks.length === 1
    ? document.tasks.find((task) => task.id === selection.tasks[0])
    : undefined;
}
