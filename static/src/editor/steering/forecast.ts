/** Keeps up with which tasks an edit has made stale, against the graph's latest run. */

import { useEffect } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import { type ApiError, api } from "../../api/client";
import type { Schemas } from "../../api/types";
import { whenSettled } from "../whenSettled";
import { usePins } from "./pins";

export type Outlook = Schemas["Outlook"];

interface Staleness {
  sourceId?: string;
  rehearsal: boolean;
  outlooks: ReadonlyMap<string, Outlook>;
  staleCount: number;
  /** Some task is stale or pinned. */
  isEdited?: boolean;
  /** The server has been asked once, so a missing `sourceId` no longer means that it is on its way. */
  isKnown?: boolean;
}

export const useStaleness = create<Staleness>(() => ({
  rehearsal: false,
  outlooks: new Map(),
  staleCount: 0,
}));

/** Only for a task that is stale, or may be. An unedited graph has none, whatever its approvals and memory. */
export const useDoubt = (id: string) =>
  useStaleness(
    useShallow(({ outlooks, isEdited }) => {
      const outlook = outlooks.get(id);
      return isEdited && (outlook?.verdict === "stale" || outlook?.verdict === "depends")
        ? outlook
        : undefined;
    }),
  );

export const askForChanges = (graphId: string, body: Schemas["ChangesRequestRequest"], signal: AbortSignal) =>
  api.post<Schemas["Changes"]>(`graphs/${graphId}/changes/`, body, { signal });

export function useForecasting(graphId: string) {
  useEffect(() => {
    let hasRun = true;
    const watch = whenSettled(async (document, signal) => {
      if (!hasRun) return;
      try {
        const { forecast, rehearsal = false } = await askForChanges(
          graphId,
          { document, use_pins: true },
          signal,
        );
        const outlooks = new Map(Object.entries(forecast?.tasks ?? {}));
        const staleCount = [...outlooks.values()].filter(({ verdict }) => verdict === "stale").length;
        const isEdited = staleCount > 0 || usePins.getState().pins.size > 0;
        hasRun = forecast !== null;
        useStaleness.setState({
          sourceId: forecast?.source_id,
          rehearsal,
          outlooks,
          staleCount,
          isEdited,
          isKnown: true,
        });
      } catch (error) {
        useStaleness.setState({ outlooks: new Map(), staleCount: 0 });
        if (!signal.aborted) useStaleness.setState({ isKnown: true });
        if ((error as ApiError).status !== 400) throw error; // The same graph would be refused again.
      }
    }, 2);
    const listeners = new AbortController();
    addEventListener(
      "focus", // A run may have been made elsewhere meanwhile.
      () => {
        hasRun = true;
        watch.again();
      },
      listeners,
    );
    const unsubscribe = usePins.subscribe(watch.again);
    return () => {
      unsubscribe();
      listeners.abort();
      watch.stop();
      useStaleness.setState(useStaleness.getInitialState(), true);
    };
  }, [graphId]);
}
