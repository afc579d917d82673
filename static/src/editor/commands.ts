import {
  BoxSelect,
  CopyPlus,
  Gauge,
  History,
  Keyboard,
  Link2,
  type LucideIcon,
  Maximize,
  Network,
  Pencil,
  Plus,
  Redo2,
  Route,
  Scan,
  Search,
  Sparkles,
  StickyNote,
  Terminal,
  Trash2,
  Undo2,
  Unlink2,
  ZoomIn,
  ZoomOut,
} from "lucide-react";
import { ZOOM_STEP } from "../canvas/Controls";
import type { Camera } from "../canvas/camera";
import { TASK_TYPES } from "../canvas/taskTypes";
import type { TaskType } from "../graph/document";
import { boxesOf, cardAround, centreOf, NOTE } from "../graph/geometry";
import { addNextTask, addNote, deleteSelection, freePlace, tidy } from "./actions";
import { duplicate } from "./clipboard";
import { FILE_COMMANDS } from "./files/commands";
import { focusInspector } from "./focus";
import { toggleCriticalPath } from "./scheduling/criticalPath";
import { STEERING_COMMANDS } from "./steering/commands";
import { openOverlay, redo, revealSelection, select, sizeOf, undo, useEditor } from "./store";

type State = ReturnType<typeof useEditor.getState>;

export interface Command {
  label: string;
  icon: LucideIcon;
  /** In the syntax of tinykeys. The first is the one shown. */
  keys?: string[];
  available?(state: State): boolean;
  run(camera: Camera): void;
}

const oneTask = ({ selection }: State) => selection.tasks.length === 1;
const anyTask = ({ document }: State) => document.tasks.length > 0;
const fit = (camera: Camera) => camera.fit(boxesOf(useEditor.getState().document));

export const middleOf = (camera: Camera) => cardAround(centreOf(camera.view()));

/** One list feeds the shortcuts, the command palette, the shortcut sheet and the buttons. */
export const COMMANDS = {
  addTask: {
    label: "Add a task after the selected one",
    icon: Plus,
    keys: ["N"],
    run: (camera) => addNextTask(middleOf(camera)),
  },
  addLoneTask: {
    label: "Add an unconnected task",
    icon: Plus,
    keys: ["Shift+N"],
    run(camera) {
      select({});
      addNextTask(middleOf(camera));
    },
  },
  addOfType: { label: "Add a task of any type…", icon: Plus, keys: ["A"], run: () => openOverlay("add") },
  addNote: {
    label: "Add a note",
    icon: StickyNote,
    keys: ["S"],
    run(camera) {
      addNote(freePlace(middleOf(camera), NOTE));
      revealSelection();
    },
  },
  connect: {
    label: "Connect to…",
    icon: Link2,
    keys: ["C"],
    available: oneTask,
    run: () => openOverlay("connect"),
  },
  disconnect: {
    label: "Disconnect from…",
    icon: Unlink2,
    keys: ["Shift+C"],
    available: oneTask,
    run: () => openOverlay("disconnect"),
  },
  open: {
    label: "Edit the selection",
    icon: Pencil,
    keys: ["Enter"],
    run() {
      const { tasks, notes } = useEditor.getState().selection;
      if (notes[0] && !tasks.length) useEditor.setState({ editingNote: notes[0] });
      else focusInspector();
    },
  },
  duplicate: {
    label: "Duplicate",
    icon: CopyPlus,
    keys: ["$mod+D"],
    available: ({ selection }) => selection.tasks.length + selection.notes.length > 0,
    run: duplicate,
  },
  remove: {
    label: "Delete",
    icon: Trash2,
    keys: ["Delete", "Backspace"],
    available: ({ selection }) => sizeOf(selection) > 0,
    run: () => deleteSelection(),
  },
  selectAll: {
    label: "Select all",
    icon: BoxSelect,
    keys: ["$mod+A"],
    run() {
      const { tasks, notes = [] } = useEditor.getState().document;
      select({ tasks: tasks.map(({ id }) => id), notes: notes.map(({ id }) => id) });
    },
  },
  undo: { label: "Undo", icon: Undo2, keys: ["$mod+Z"], available: ({ past }) => past.length > 0, run: undo },
  redo: {
    label: "Redo",
    icon: Redo2,
    keys: ["$mod+Shift+Z", "$mod+Y"],
    available: ({ future }) => future.length > 0,
    run: redo,
  },
  tidy: {
    label: "Tidy up",
    icon: Network,
    keys: ["L"],
    available: anyTask,
    run(camera) {
      tidy();
      if (useEditor.getState().selection.tasks.length > 1) revealSelection();
      else fit(camera);
    },
  },
  fit: { label: "Fit to view", icon: Maximize, keys: ["F"], run: fit },
  zoomIn: {
    label: "Zoom in",
    icon: ZoomIn,
    keys: ["+", "Shift++", "="],
    run: (camera) => camera.zoomBy(ZOOM_STEP),
  },
  zoomOut: { label: "Zoom out", icon: ZoomOut, keys: ["-"], run: (camera) => camera.zoomBy(1 / ZOOM_STEP) },
  actualSize: { label: "Zoom to full size", icon: Scan, keys: ["0"], run: (camera) => camera.actualSize() },
  find: { label: "Find a task", icon: Search, keys: ["$mod+F", "/"], run: () => openOverlay("find") },
  describe: {
    label: "Describe what you want",
    icon: Sparkles,
    keys: ["D"],
    run: () => openOverlay("describe"),
  },
  criticalPath: { label: "Show or hide the critical path", icon: Route, run: toggleCriticalPath },
  simulate: { label: "Simulate…", icon: Gauge, available: anyTask, run: () => openOverlay("simulate") },
  versions: { label: "Version history", icon: History, keys: ["H"], run: () => openOverlay("versions") },
  commands: { label: "All commands", icon: Terminal, keys: ["$mod+K"], run: () => openOverlay("commands") },
  shortcuts: {
    label: "Keyboard shortcuts",
    icon: Keyboard,
    keys: ["?", "Shift+?"],
    run: () => openOverlay("shortcuts"),
  },
} satisfies Record<string, Command>;

export const ALL_COMMANDS: Command[] = [
  ...Object.values(COMMANDS),
  ...STEERING_COMMANDS,
  ...FILE_COMMANDS,
  ...Object.entries(TASK_TYPES)
    .filter(([type]) => type !== "SINGLE")
    .map(
      ([type, { label, icon }]): Command => ({
        label: `Add: ${label}`,
        icon,
        run: (camera) => addNextTask(middleOf(camera), { type: type as TaskType }),
      }),
    ),
];

export const isAvailable = (command: Command, state = useEditor.getState()) =>
  command.available?.(state) ?? true;

const MOD = /Mac|iPhone|iPad/.test(navigator.platform) ? "⌘" : "Ctrl";

export const showKeys = (keys?: string) => keys?.replace("$mod", MOD).replace(/\+(?=.)/g, " ");
