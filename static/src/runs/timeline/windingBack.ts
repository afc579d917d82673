/** Lets the timeline's slider show the canvas as it was. */

import { useMemo } from "react";
import { create } from "zustand";
import type { TaskState, TaskStates } from "../../canvas/taskStates";
import type { Span } from "./spans";

/** An attempt that failed or was cut off, or a question. One that is still open has no end. */
export interface Holdup {
  isQuestion: boolean;
  start: number;
  end?: number;
}

interface TimelineState {
  isOpen: boolean;
  /** A task's state at the slider's moment, where that is not its present one. */
  past?: (id: string) => TaskState | undefined;
}

export const useTimeline = create<TimelineState>(() => ({ isOpen: false }));

const PENDING: TaskState = { status: "pending" };
const QUEUED: TaskState = { status: "pending", progress: "queued" };
const RUNNING: TaskState = { status: "running" };
const RETRYING: TaskState = { status: "running", progress: "after a failed attempt" };
const WAITING: TaskState = { status: "waiting" };

export function stateAt({ ready, start, until = 0, settled }: Span, holdups: Holdup[], time: number) {
  if (time >= (settled ?? (start === undefined ? Infinity : until))) return undefined;
  if (start === undefined) return PENDING;
  if (time < start) return time >= (ready ?? start) ? QUEUED : PENDING;
  const isOpen = ({ isQuestion, start, end = Infinity }: Holdup) => isQuestion && start <= time && time < end;
  if (holdups.some(isOpen)) return WAITING;
  return holdups.some(({ isQuestion, end = Infinity }) => !isQuestion && end <= time) ? RETRYING : RUNNING;
}

export function useWoundBack(present: TaskStates) {
  return useMemo<TaskStates>(
    () => ({
      get: (id) => useTimeline.getState().past?.(id) ?? present.get(id),
      subscribe(listener) {
        const stops = [present.subscribe(listener), useTimeline.subscribe(listener)];
        return () => {
          for (const stop of stops) stop();
        };
      },
    }),
    [present],
  );
}
