import {
  ArrowRightFromLine,
  ArrowRightToLine,
  CircleDot,
  Focus,
  Pin,
  Play,
  Recycle,
  StepForward,
} from "lucide-react";
import { create } from "zustand";
import type { Task } from "../../graph/document";
import { takesWrittenResult } from "../../steering/ResultField";
import { announce } from "../../ui/announcer";
import type { Command } from "../commands";
import { edit, selectedTask, useEditor } from "../store";
import { useStaleness } from "./forecast";

export type Way = "plain" | "changes" | "step" | "upTo" | "from" | "alone";

/** The open dialog, and the task that was selected when it opened. */
export const useSteeringDialog = create<{ open?: Way | "pin"; task?: Task }>(() => ({}));

export const openDialog = (open?: Way | "pin") =>
  useSteeringDialog.setState({ open, task: selectedTask(useEditor.getState()) });

function toggleBreakpoints() {
  const { document, selection } = useEditor.getState();
  const chosen = new Set(selection.tasks);
  const breakpoint = document.tasks.some((task) => chosen.has(task.id) && !task.breakpoint) || undefined;
  edit(breakpoint ? "Set a breakpoint" : "Remove a breakpoint", (old) => ({
    ...old,
    tasks: old.tasks.map((task) => (chosen.has(task.id) ? { ...task, breakpoint } : task)),
  }));
  announce(breakpoint ? "Breakpoint set" : "Breakpoint removed");
}

const hasRun = () => useStaleness.getState().sourceId !== undefined;

export const TASK_COMMANDS = [
  {
    label: "Run up to here…",
    icon: ArrowRightToLine,
    available: (state) => Boolean(selectedTask(state)),
    run: () => openDialog("upTo"),
  },
  {
    label: "Run from here…",
    icon: ArrowRightFromLine,
    available: (state) => Boolean(selectedTask(state)) && hasRun(),
    run: () => openDialog("from"),
  },
  {
    label: "Run this task alone…",
    icon: Focus,
    available: (state) => takesWrittenResult(selectedTask(state)),
    run: () => openDialog("alone"),
  },
  { label: "Step through the graph…", icon: StepForward, run: () => openDialog("step") },
  {
    label: "Set or remove a breakpoint",
    icon: CircleDot,
    keys: ["B"],
    available: ({ selection }) => selection.tasks.length > 0,
    run: toggleBreakpoints,
  },
  {
    label: "Pin a result…",
    icon: Pin,
    keys: ["P"],
    available: (state) => takesWrittenResult(selectedTask(state)),
    run: () => openDialog("pin"),
  },
] satisfies Command[];

export const STEERING_COMMANDS: Command[] = [
  { label: "Run the graph…", icon: Play, keys: ["R"], run: () => openDialog("plain") },
  {
    label: "Run changes…",
    icon: Recycle,
    keys: ["Shift+R"],
    available: hasRun,
    run: () => openDialog("changes"),
  },
  ...TASK_COMMANDS,
];
