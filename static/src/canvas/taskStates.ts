import { createContext, useContext, useSyncExternalStore } from "react";
import type { Status } from "../ui/StatusBadge";

export interface TaskState {
  status: Status;
  agent_id?: string | null;
  progress?: string;
  blocked_by?: readonly string[];
  reused?: boolean;
  by_hand?: string;
}

/** A run's tasks. `get` must return the same object until that task changes, so that only its card redraws. */
export interface TaskStates {
  get(id: string): TaskState | undefined;
  subscribe(listener: () => void): () => void;
}

export const NO_RUN: TaskStates = { get: () => undefined, subscribe: () => () => {} };
export const TaskStatesContext = createContext(NO_RUN);

export function useTaskStates<T>(select: (states: TaskStates) => T): T {
  const states = useContext(TaskStatesContext);
  return useSyncExternalStore(states.subscribe, () => select(states));
}
