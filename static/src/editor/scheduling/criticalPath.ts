import { useEffect } from "react";
import { create } from "zustand";
import { type ApiError, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { useEditor } from "../store";
import { whenSettled } from "../whenSettled";

interface CriticalPathState {
  shown: boolean;
  found?: Schemas["CriticalPath"];
  error?: string;
}

export const useCriticalPath = create<CriticalPathState>(() => ({ shown: false }));

export const toggleCriticalPath = () => useCriticalPath.setState(({ shown }) => ({ shown: !shown }));

/** The tasks to light up. Moving a card asks the server nothing. */
export function useCriticalTasks() {
  const { shown, found } = useCriticalPath();
  useEffect(() => {
    if (!shown) return;
    const watch = whenSettled(async (document, signal) => {
      try {
        const path = `graphs/${useEditor.getState().graphId}/critical-path/`;
        const found = await api.post<Schemas["CriticalPath"]>(path, { document }, { signal });
        useCriticalPath.setState({ found, error: undefined });
      } catch (error) {
        if (!signal.aborted)
          useCriticalPath.setState({ found: undefined, error: (error as ApiError).message });
        throw error;
      }
    });
    return () => {
      watch.stop();
      useCriticalPath.setState({ found: undefined, error: undefined });
    };
  }, [shown]);
  return found?.tasks;
}
